"""A plain draft, tried in other ways until nothing is lost."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from statistics import fmean

import regex

from dragoman.pipeline.drafts.attempts import Attempt, TagPlacer, Translator, least_bad, unchanged
from dragoman.pipeline.drafts.comparing import is_worse, priming_failed
from dragoman.pipeline.rounds import Work, together
from dragoman.pipeline.sentences import capitals
from dragoman.pipeline.sentences.pieces import Piece, halves, needs_translating
from dragoman.pipeline.sentences.stand_ins import stretches_to_hide
from dragoman.pipeline.sentences.tidying import localised
from dragoman.quality.findings import Finding, Severity
from dragoman.text.numbers import find_numbers
from dragoman.text.placeholders import find_codes
from dragoman.text.stretches import Stretch, spliced
from dragoman.text.tagged import Tag, TagKind, Text
from dragoman_messages.message import Message
from dragoman_models.languages import base_language, is_unspaced

_IN_FRAGMENTS = Finding.of(Message("drafting.scraps"), Severity.ERROR)


class SentenceDrafter:
    """Drafts sentences with one model, and tries again in other ways where something is lost."""

    def __init__(self, translator: Translator, place: TagPlacer) -> None:
        self.translator = translator
        self._place = place

    def in_pieces(self, plain: str, pieces: list[Piece], draft: Callable[[str], Work[Attempt]]) -> Work[Attempt]:
        """Draft each piece of a text with `draft`, and join and check the whole."""
        attempts = yield from together(draft(piece.text) for piece in pieces)
        if pieces == [("", plain, "")]:
            return attempts[0]
        text = ""
        for piece, attempt in zip(pieces, attempts, strict=True):
            text = self._joined(text, piece.opening + self._fitted(piece.text, attempt.text, bool(text)) + piece.ending)
        scores = [attempt.log_probability for attempt in attempts if attempt.log_probability is not None]
        whole = self.translator.judged(plain, text, fmean(scores) if scores else None)
        # One bad sentence among many good ones would not show in a check of the whole.
        seen = {finding.check for finding in whole.findings if finding.is_error}
        hidden = [found for one in attempts for found in one.findings if found.is_error and found.check not in seen]
        notes = [*(note for attempt in attempts for note in attempt.notes), *hidden]
        return replace(
            whole,
            notes=tuple(replace(note, target_span=None, source_span=None) for note in notes),
            prompt="\n\n".join(attempt.prompt for attempt in attempts if attempt.prompt),
            adapted=any(attempt.adapted for attempt in attempts),
        )

    def sentence(self, source: str, may_halve: bool = True) -> Work[Attempt]:
        """Draft a sentence. The model is shown its terms, unless it does worse for that."""
        translator = self.translator
        draft = yield from self._retried(source, may_halve)
        if not self._is_primed(source) or not (draft.faults or (yield from priming_failed(translator, source, draft))):
            return draft
        without_terms = SentenceDrafter(replace(translator, terminology=None), self._place)
        alone = yield from without_terms.sentence(source, may_halve)
        return alone if is_worse(source, draft, alone) else draft

    def _is_primed(self, source: str) -> bool:
        """Tell whether the model is shown terms that it could do without."""
        return self.translator.is_reliable_unprimed and bool(self.translator.request(source).terms)

    def _retried(self, source: str, may_halve: bool) -> Work[Attempt]:
        """Draft a sentence. While it has faults, try a wider search, then its halves, and then its fragments."""
        translator = self.translator
        if not self.can_translate(source):
            return self._as_it_is(source)
        shown, finish = self._for_the_model(source)
        (best,) = yield from translator.attempt(source, translator.request(shown), finish=finish)
        if shown == source and (words := capitals.emphasised_words(source, best.text)):
            best = least_bad([(yield from self._with_capitals_restored(source, words)), best])
        # A model that stops after the terms would do so at every try.
        if not best.faults or (not best.text and self._is_primed(source)):
            return best

        faults = {finding.check for finding in best.faults}
        wider = replace(
            translator.request(shown),
            beam=4,
            candidates=translator.most_candidates,
            avoid_repeats="repetition" in faults,
        )
        tries = [translator.attempt(source, wider, finish=finish)]
        if (lost := self._lost_stretches(source, best)) and translator.styles:
            tries.append(translator.attempt(source, wider, hide=lost, finish=finish))
        if "placeholders" in faults and (other_styles := translator.styles[1:]):
            tries.append(replace(translator, styles=other_styles).attempt(source, wider, hide=lost, finish=finish))
        if faults & {"untranslated", "repetition", "empty"}:
            lowered = regex.sub(r"(?<=\s)\p{Lu}(?=\p{Ll})", lambda letter: letter[0].lower(), shown)
            # A full stop tells the model that this is a sentence to translate, and not a name to copy.
            stop = "." if lowered[-1].isalnum() else ""

            def unstopped(output: str) -> str:
                return finish(output.removesuffix(stop))

            tries.append(translator.attempt(source, replace(wider, source=lowered + stop), finish=unstopped))
        best = least_bad([best, *(attempt for attempts in (yield from together(tries)) for attempt in attempts)])
        if best.faults and may_halve and (pieces := halves(source, at_any_word=best.is_useless)):
            half = partial(self.sentence, may_halve=len(source) > 200)
            best = least_bad([best, (yield from self.in_pieces(source, pieces, half))])
        if any(found.is_error and found.check in ("placeholders", "numbers") for found in best.faults) and may_halve:
            fragment = partial(self.sentence, may_halve=False)
            fragments = yield from self.in_pieces(source, list(self._fragments(source, best)), fragment)
            if fragments.badness < best.badness:
                return fragments.with_notes(_IN_FRAGMENTS)
        return best

    def candidates(self, source: str, count: int) -> Work[list[Attempt]]:
        """Return the best beams of a wider search."""
        if not self.can_translate(source):
            return [self._as_it_is(source)]
        shown, finish = self._for_the_model(source)
        request = replace(self.translator.request(shown), beam=count, candidates=count)
        return (yield from self.translator.attempt(source, request, finish=finish))

    def _for_the_model(self, source: str) -> tuple[str, Callable[[str], str]]:
        """Return the text to show, and a function to apply to the output. All capitals are lowered, and put back."""
        if not capitals.is_all_caps(source):
            return source, unchanged
        shown = capitals.lowercased(source, capitals.all_caps_words(source), as_names=False)
        return shown, partial(capitals.uppercased, language=self.translator.target_language)

    def can_translate(self, source: str) -> bool:
        """Tell whether any words are left for the model, once what it would damage is hidden."""
        hidden = stretches_to_hide(source, self.translator.lacking)
        return needs_translating(spliced(source, ((start, end, " ") for start, end in hidden)))

    def _as_it_is(self, source: str) -> Attempt:
        translator = self.translator
        side = translator.comparison(source, source).source
        text = localised(side, translator.target_language, translator.clause_numbers).plain
        unread = Finding.of(Message("untranslated.unread"), Severity.WARNING)
        return Attempt(text, notes=(unread,) if needs_translating(source) else ())

    def _with_capitals_restored(self, source: str, words: list[Stretch]) -> Work[Attempt]:
        """Translate with these words lowered, and put their translations back into capitals."""
        translator = self.translator
        shown = capitals.lowercased(source, words, as_names=True)
        (attempt,) = yield from translator.attempt(source, translator.request(shown))
        # Marked like formatting, the words find their translations as formatting does.
        marks = [
            Tag(kind, number, offset=offset)
            for number, word in enumerate(words, 1)
            for kind, offset in zip((TagKind.OPEN, TagKind.CLOSE), word, strict=True)
        ]
        placed, doubtful = yield from self._place.ask((Text(shown, tuple(marks)), Text(attempt.text)))
        text, inside = "", False
        for part in placed.parts():
            if isinstance(part, Tag):
                inside = part.kind is TagKind.OPEN and part.number not in doubtful
            else:
                text += capitals.uppercased(part, translator.target_language) if inside else part
        judged = translator.judged(source, text)
        return least_bad([replace(attempt, text=judged.text, findings=judged.findings), attempt])

    def _lost_stretches(self, source: str, attempt: Attempt) -> list[Stretch]:
        """Return the places of the numbers, codes and signs that the attempt lost."""
        lost = [found.source_span for found in attempt.faults if found.source_span]
        whole = [code[:2] for code in find_codes(source)]
        whole += [number[:2] for number in find_numbers(source, self.translator.source_language)]
        return [*lost, *(one for one in whole if any(one[0] <= start < one[1] for start, _ in lost))]

    def _fragments(self, source: str, attempt: Attempt) -> Iterator[Piece]:
        """Yield the text between the things that must not be lost, which then never pass through the model."""
        position = 0
        kept = stretches_to_hide(source, self.translator.lacking, self._lost_stretches(source, attempt))
        for start, end in [*kept, (len(source), len(source))]:
            parts = regex.fullmatch(r"(?s)([\s\p{P}]*)(.*?)(\s*)", source[position:start])
            assert parts
            yield Piece(parts[1], parts[2], parts[3] + source[start:end])
            position = end

    def _fitted(self, source: str, target: str, follows: bool) -> str:
        """Undo the full stop and the capital with which a model makes a sentence of any fragment."""
        if source.endswith((",", ";", ":")) and not regex.search(r"[,;:，；：、،؛]$", target):
            target = target.rstrip(".。") + source[-1]
        capitalises_nouns = base_language(self.translator.target_language) in ("de", "lb")
        if follows and source[:1].islower() and target[1:2].islower() and not capitalises_nouns:
            target = target[0].lower() + target[1:]
        return target

    def _joined(self, before: str, after: str) -> str:
        if not before or not after:
            return before + after
        source_language, target_language = self.translator.languages
        if is_unspaced(target_language) and base_language(target_language) in ("zh", "ja"):
            return before.rstrip(" ") + after
        return f"{before} {after}" if is_unspaced(source_language) and not before[-1].isspace() else before + after
