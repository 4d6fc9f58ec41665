"""One segment's draft on one engine, steered by the memory, the brief and the glossary, in that order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import regex

from dragoman.pipeline.drafts.adapting import MatchAdapter
from dragoman.pipeline.drafts.attempts import Attempt, TagPlacer, Translator, WordAligner
from dragoman.pipeline.drafts.comparing import is_worse
from dragoman.pipeline.drafts.damage import DamageCheck, Omissions, is_damaged
from dragoman.pipeline.drafts.drafting import SentenceDrafter
from dragoman.pipeline.drafts.enforcing import TermEnforcer
from dragoman.pipeline.rounds import Work
from dragoman.pipeline.sentences.pieces import pieces_of
from dragoman.quality.register import check_formality, is_misconjugated, register_example
from dragoman_engines.contract import Ability, SentencePair
from dragoman_models.languages import base_language

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology
    from dragoman.pipeline.agreement.fitting import TermFitter
    from dragoman.pipeline.drafts.examples import SegmentExamples

_COMPOUND = 12  # letters; the dictionary lacks many longer words that are sound


@dataclass(frozen=True)
class SegmentDrafter:
    """Drafts a segment on one engine, with its matches, examples, register and terms."""

    legs: Sequence[Translator]  # one model, or two for a route through English
    place: TagPlacer
    align: WordAligner
    terminology: "Terminology | None"
    formality: str
    omissions: Omissions | None = None
    fitter: "TermFitter | None" = None
    is_second_try: bool = False  # after a draft that the steering damaged

    @property
    def whole(self) -> Translator:
        """The translator from the job's source to its target. Through English, this one only checks."""
        first, last = self.legs[0], self.legs[-1]
        if first is last:
            return first
        template = replace(last.template, source_language=first.template.source_language)
        return replace(last, template=template, abilities=frozenset())

    def draft(
        self, plain: str, matches: Sequence[SentencePair] = (), examples: "SegmentExamples | None" = None
    ) -> Work[Attempt]:
        """Draft a segment after its matches or, if it has none, after its examples by meaning."""
        if examples and Ability.EXAMPLES in self.whole.abilities:
            return self._in_pieces(plain, partial(self._steered, partial(examples.draft, self.whole, self._plain)))
        if not matches:
            return self._in_pieces(plain, partial(self._steered, self._plain))
        adapter = MatchAdapter(self.whole, plain, matches, self._unmatched, self.align)
        steered = partial(self._steered, adapter.sentence, matches=matches)
        return steered(plain) if adapter.takes_whole else self._in_pieces(plain, steered)

    def alternatives(self, plain: str, count: int) -> list[Work[Attempt]]:
        """Return drafts from the best beams of one wider search, made without the memory."""

        def ranked(rank: int, source: str) -> Work[Attempt]:
            candidates = yield from SentenceDrafter(self.legs[-1], self.place).candidates(source, count)
            return candidates[min(rank, len(candidates) - 1)]

        ways = (partial(self._plain, last=partial(ranked, rank)) for rank in range(count))
        return [self._in_pieces(plain, partial(self._steered, way, may_retry=False)) for way in ways]

    def _unmatched(self, plain: str) -> Work[Attempt]:
        """Draft without a match. Several sentences get their terms here, as they cannot once they are joined."""
        is_single = len(pieces_of(plain, self.whole.source_language)) == 1
        return self._in_pieces(plain, self._plain if is_single else partial(self._steered, self._plain))

    def _in_pieces(self, plain: str, draft: Callable[[str], Work[Attempt]]) -> Work[Attempt]:
        pieces = pieces_of(plain, self.whole.source_language)
        return SentenceDrafter(self.whole, self.place).in_pieces(plain, pieces, draft)

    def _steered(
        self,
        draft: Callable[[str], Work[Attempt]],
        source: str,
        matches: Sequence[SentencePair] = (),
        may_retry: bool = True,
    ) -> Work[Attempt]:
        """Draft one sentence with `draft`, then mend its register and its terms, and look for damage."""
        if not SentenceDrafter(self.legs[0], self.place).can_translate(source):
            draft = self._plain
        attempt = yield from draft(source)
        if attempt.request:
            attempt = yield from self._in_register(source, attempt)
        damage_check = self._damage_check(source, attempt, matches)
        if attempt.request and self.terminology:
            inspect = damage_check.inspected if damage_check and self.is_second_try else None
            enforcer = TermEnforcer(self.legs[-1], self.terminology, self.align, inspect)
            attempt = yield from enforcer.enforced(source, attempt)
        if damage_check and not attempt.is_useless and not is_damaged(attempt):
            attempt = yield from damage_check.inspected(attempt)
        if is_damaged(attempt) and may_retry and not self.is_second_try:
            again = yield from self._unprimed().draft(source, matches)
            if not is_damaged(again) and self._penalty(source, again) <= self._penalty(source, attempt):
                return again
        if attempt.request and self.terminology and self.fitter:
            hits = self.terminology.find(source)
            return (yield from self.fitter.fitted(source, attempt, hits, self.legs[-1], self._unaided))
        return attempt

    def _unaided(self, source: str) -> Work[Attempt]:
        """Draft with no match and no terms. A single beam is enough to compare with, and the cheapest."""
        legs = [replace(leg, terminology=None, template=replace(leg.template, beam=1)) for leg in self.legs]
        return replace(self, legs=legs)._plain(source)

    def _damage_check(self, source: str, attempt: Attempt, matches: Sequence[SentencePair]) -> DamageCheck | None:
        """Return the check for damage, or None if nothing steers the draft or the plain draft is no guide."""
        hits = self.terminology.find(source) if self.terminology else []
        shown = attempt.request.examples if attempt.request else ()
        is_steered = bool(attempt.request) if attempt.adapted else bool(shown) or any(hit.enforced for hit in hits)
        if not is_steered or not self.whole.is_reliable_unprimed:
            return None
        remembered = tuple(dict.fromkeys([*shown, *matches[:1]]))
        return DamageCheck(self.whole, source, self._unaided, self.omissions, hits, remembered)

    def _unprimed(self) -> "SegmentDrafter":
        """Return a drafter that shows the model nothing first. Its draft still repairs a match, and gets its terms."""
        legs = [replace(leg, abilities=leg.abilities - {Ability.EXAMPLES, Ability.TERMS}) for leg in self.legs]
        return replace(self, legs=legs, is_second_try=True)

    def _penalty(self, source: str, attempt: Attempt) -> tuple[tuple[bool, int, int], int]:
        """Return the attempt's badness and its number of wrong terms. Less is better."""
        terms, wrong = self.terminology, 0
        if terms:
            hits = terms.find(source)
            wrong = len([*terms.find_missing(hits, attempt.text), *terms.find_forbidden(hits, attempt.text)])
        return attempt.badness, wrong

    def _plain(self, source: str, last: Callable[[str], Work[Attempt]] | None = None) -> Work[Attempt]:
        """Draft a sentence with no match, through English if need be. `last` drafts for the last model, if given."""
        english = Attempt(source)
        if len(self.legs) > 1:
            english = yield from SentenceDrafter(self.legs[0], self.place).sentence(source)
        last = last or SentenceDrafter(self.legs[-1], self.place).sentence
        attempt = yield from last(english.text)
        return replace(attempt, notes=(*english.notes, *attempt.notes), inherited=english.notes)

    def _in_register(self, source: str, attempt: Attempt) -> Work[Attempt]:
        """Where the draft has du for Sie or the reverse, draft again after a sentence that has it right."""
        translator = self.legs[-1]

        def is_wrong(one: Attempt) -> bool:
            return any(check_formality(replace(translator.comparison(source, one.text), formality=self.formality)))

        request = attempt.request
        assert request
        if not is_wrong(attempt) or not (shown := register_example(request.target_language, self.formality)):
            return attempt
        example = SentencePair(register_example(request.source_language, self.formality) or shown, shown)
        # Without an example, a wider search may still hold the other register.
        examples = (example,) if Ability.EXAMPLES in translator.abilities else ()
        request = replace(request, examples=examples, expected="", beam=4, candidates=translator.most_candidates)
        others = yield from translator.again(replace(attempt, adapted=False), request)
        sound = (one for one in others if not is_wrong(one) and not is_worse(source, one, attempt))
        return next((one for one in sound if not _is_garbled(one, attempt, translator.target_language)), attempt)


def _is_garbled(draft: Attempt, earlier: Attempt, language: str) -> bool:
    """Tell whether a draft in the other register has a verb of the wrong person, or a word that the model made up."""
    from dragoman.glossary.inflection import inflection_of

    inflection, known = inflection_of(base_language(language)), f"{earlier.source} {earlier.text}".lower()
    new = (word for word in regex.findall(r"\b\p{L}{4,}\b", draft.text.lower()) if word not in known)
    is_made_up = (
        not (inflection.entry(word) or inflection.entry(word.title())) for word in new if len(word) < _COMPOUND
    )
    return is_misconjugated(draft.text, language) or (inflection.has_dictionary and any(is_made_up))
