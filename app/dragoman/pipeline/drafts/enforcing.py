"""Decoding again until the glossary's terms stand in a sentence that the model has built around them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import regex

from dragoman.pipeline.drafts.attempts import Attempt, Translator, WordAligner, term_pairs
from dragoman.pipeline.drafts.comparing import is_cut_short
from dragoman.pipeline.drafts.damage import damage_note, is_damaged
from dragoman.pipeline.rounds import Work, together
from dragoman.text.words import find_words
from dragoman_engines.contract import Ability, Request, SentencePair

if TYPE_CHECKING:
    from dragoman.glossary.hits import TermHit
    from dragoman.glossary.matching import Terminology

_MOST_FORCED, _MOST_RIVALS = 3, 2


@dataclass(frozen=True)
class TermEnforcer:
    """Repairs a draft that lacks a glossary's term, or has a forbidden one."""

    translator: Translator
    terminology: "Terminology"
    align: WordAligner
    # Notes each try's damage before the choice among them, which takes time.
    inspect: Callable[[Attempt], Work[Attempt]] | None = None

    def enforced(self, source: str, attempt: Attempt) -> Work[Attempt]:
        """Return the attempt if its terms are right, or else the best that can be had."""
        hits = self.terminology.find(source)
        if self._wrong(hits, attempt.text):
            attempt = yield from self._repaired(source, attempt, hits)
        # A model that is shown a term in small letters copies it so, even at the start.
        if hits and source[0].isupper() and not attempt.adapted:
            first, space, rest = attempt.text.partition(" ")
            if first.isalpha() and first not in source:
                return replace(attempt, text=_fitted(first, opens=True) + space + rest)
        return attempt

    def _repaired(self, source: str, draft: Attempt, hits: Sequence["TermHit"]) -> Work[Attempt]:
        """Try two ways side by side, as each has its own slips of grammar. The model says which reads better."""
        assert draft.request
        translator, plain = self.translator, replace(draft.request, beam=min(draft.request.beam, 2))
        wrong = self._wrong(hits, draft.text)
        is_broken = partial(_is_broken, draft=draft, wrong=wrong)

        def penalty(one: Attempt) -> tuple[bool, int, int, int, bool]:
            useless, errors, faults = one.badness
            # A sentence that lacks its term is flagged. One that lacks its end might not be.
            return useless, errors + is_broken(one), len(self._wrong(hits, one.text)), faults, is_damaged(one)

        def forcing(hits: Sequence["TermHit"], best: Attempt, request: Request) -> Work[Attempt]:
            """Force each wrong term in turn, and keep the best result."""
            tried: list[TermHit] = []
            while Ability.PREFIX in translator.abilities and len(tried) < _MOST_FORCED:
                if not (left := [hit for hit in self._wrong(hits, best.text) if hit not in tried]):
                    break
                tried.append(left[0])
                forced = yield from self._forced(source, best, request, left[0])
                if (bare := replace(request, examples=(), terms=())) != request and any(map(is_broken, forced)):
                    forced += yield from self._forced(source, best, bare, left[0])
                best = min([best, *forced], key=penalty)
            return best

        def switching(hits: Sequence["TermHit"]) -> Work[Attempt]:
            """Write the terms into the source. Models copy a word of the target language, and inflect it as needed."""
            wrong = self._wrong(hits, draft.text)
            request, same = self._switched(plain, wrong)
            if Ability.TERMS in translator.abilities:
                first = replace(request, terms=term_pairs([hit for hit in hits if hit not in wrong]))
            else:
                first = request = replace(request, terms=())
            best = min([draft, *(yield from translator.again(draft, first, same))], key=penalty)
            if self._wrong(hits, best.text) and (same or request != first):
                best = min([best, *(yield from translator.again(draft, request))], key=penalty)
            return (yield from forcing(hits, best, request))

        # Through English, the last model does not see the source in which the terms stand.
        direct = plain.source_language == self.terminology.source_language
        # Where entries of equal rank prefer different terms, each is tried, and the model chooses the sense too.
        rivals = min(max(len(hit.rivals) for hit in wrong), _MOST_RIVALS) if translator.score else 0
        senses = [hits, *([hit.with_rival(at) if hit in wrong else hit for hit in hits] for at in range(rivals))]
        ways = [switching(each) for each in senses] if direct else []
        if translator.score or not direct:
            ways += [forcing(each, draft, plain) for each in senses]
        found = yield from together(ways)
        if self.inspect:
            found = yield from together(map(self.inspect, found))
        best = [one for one in found if penalty(one) == min(map(penalty, found))]
        if len({one.text for one in best}) == 1 or not translator.score:
            return best[0]
        whole = (translator.hidden(replace(plain, prefix=one.text))[1] for one in best)
        scores = yield from together(map(translator.score.ask, whole))
        return max(zip(best, scores, strict=True), key=lambda scored: scored[1] / len(scored[0].text))[0]

    def _wrong(self, hits: Sequence["TermHit"], text: str) -> list["TermHit"]:
        forbidding = [use.hit for use in self.terminology.find_forbidden(hits, text) if use.hit and use.hit.preferred]
        missing = {hit.concept.id for hit in (*self.terminology.find_missing(hits, text), *forbidding)}
        wrong = [hit for hit in hits if hit.concept.id in missing and hit.preferred]
        # Where a word is once the term and once a verb, only the term is replaced.
        enforced = {hit.concept.id for hit in wrong if hit.enforced}
        return [hit for hit in wrong if hit.enforced or hit.concept.id not in enforced]

    def _switched(self, request: Request, wrong: Sequence["TermHit"]) -> tuple[Request, list[tuple[int, int]]]:
        """Write the target's terms into the request's source. Also return the places of untranslatable ones."""
        source = request.source  # it may differ from the segment's in case, but not in where its words stand
        text, position, same = "", 0, []
        for hit in wrong:
            text += source[position : hit.span.start]
            term = _fitted(_wording(hit), opens=not text and source[0].isupper())
            if term.casefold() == source[slice(*hit.span)].casefold():
                same.append((len(text), len(text) + len(term)))
            text, position = text + term, hit.span.end
        switched = {_wording(hit) for hit in wrong}
        terms = (
            *(SentencePair(term, term) for term in sorted(switched)),
            *(pair for pair in request.terms if pair.target not in switched),
        )
        return replace(request, source=text + source[position:], terms=terms, expected=""), same

    def _forced(self, source: str, draft: Attempt, request: Request, hit: "TermHit") -> Work[list[Attempt]]:
        """Keep the draft up to the wrong term, force the right one, and let the model go on from there."""
        from dragoman.alignment.counterparts import target_span
        from dragoman.pipeline.agreement.openings import openings_before

        translator = self.translator
        if not (span := target_span((yield from self.align.ask((source, draft.text))), *hit.span)):
            return []
        before = regex.sub(r"[\p{Latin}\p{Cyrillic}\p{Greek}]+$", "", draft.text[: span.start])
        term = _fitted(_wording(hit), opens=not before and draft.text[:1].isupper())
        openings = openings_before(term, before, draft.text[len(before) : span.end], translator.target_language)
        requests = [replace(request, prefix=opening + term) for opening in openings]
        if len(requests) > 1 and translator.score:
            scores = yield from together(translator.score.ask(translator.hidden(one)[1]) for one in requests)
            requests = [requests[scores.index(max(scores))]]
        forced = yield from translator.again(draft, requests[0])
        if span.is_doubtful:
            return forced
        return [_noting_both(one, term, draft.text[span.start : span.end]) for one in forced]


def _is_broken(other: Attempt, draft: Attempt, wrong: Sequence["TermHit"]) -> bool:
    """Tell whether a try at the terms has lost part of a sound draft, or left part of the source untranslated."""
    # A term may be far shorter than the words that it replaces, as an abbreviation is, or keep the source's words.
    spared = 1.5 * sum(max(0, len(hit.source.wording) - len(_wording(hit))) for hit in wrong)
    kept = {word for hit in wrong for word in _wording(hit).split()}
    is_copied = any(one.code == "untranslated.part" and kept.isdisjoint(one.about.split()) for one in other.findings)
    return other.is_useless or (not draft.faults and (is_copied or is_cut_short(other.text, draft.text, spared)))


def _noting_both(forced: Attempt, term: str, replaced: str) -> Attempt:
    """Note where a model goes on after a forced term with the word that it replaces: "der Rechner Computer"."""
    words = [word.text for word in find_words(replaced)]
    if len(words) != 1 or words[0].casefold() in term.casefold():
        return forced
    both = regex.search(rf"(?i){regex.escape(term)}\p{{L}}{{0,2}}[ -]?{regex.escape(words[0])}\b", forced.text)
    return forced.with_notes(damage_note("steering.doubled", both[0])) if both else forced


def _wording(hit: "TermHit") -> str:
    assert hit.preferred
    return hit.preferred.wording


def _fitted(term: str, *, opens: bool) -> str:
    return term[0].upper() + term[1:] if opens and term.islower() else term
