"""One segment's draft on one engine, steered by the memory, the brief and the glossary, in that order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from dragoman.pipeline.drafts.adapting import MatchAdapter
from dragoman.pipeline.drafts.attempts import Attempt, Translator
from dragoman.pipeline.drafts.comparing import is_worse
from dragoman.pipeline.drafts.damage import DamageCheck, Omissions, is_damaged
from dragoman.pipeline.drafts.drafting import SentenceDrafter, TagPlacer
from dragoman.pipeline.drafts.enforcing import TermEnforcer
from dragoman.pipeline.rounds import Service, Work
from dragoman.pipeline.sentences.pieces import pieces_of
from dragoman.quality.register import check_formality, register_example
from dragoman_engines.contract import Ability, SentencePair

if TYPE_CHECKING:
    from dragoman.alignment.links import Alignment
    from dragoman.glossary.matching import Terminology
    from dragoman.pipeline.drafts.examples import SegmentExamples


@dataclass(frozen=True)
class SegmentDrafter:
    """Drafts a segment on one engine, with its matches, examples, register and terms."""

    legs: Sequence[Translator]  # one, or two through English
    place: TagPlacer
    align: "Service[tuple[str, str], Alignment]"
    terminology: "Terminology | None"
    formality: str
    omissions: Omissions | None = None
    is_second_try: bool = False  # after a draft that the steering damaged

    @property
    def whole(self) -> Translator:
        """The translator from the job's source to its target. Through English there is none, and this only judges."""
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
        return SentenceDrafter(self.whole, self.place).in_pieces(
            plain, pieces_of(plain, self.whole.source_language), draft
        )

    def _steered(
        self,
        draft: Callable[[str], Work[Attempt]],
        source: str,
        matches: Sequence[SentencePair] = (),
        may_retry: bool = True,
    ) -> Work[Attempt]:
        attempt = yield from (
            draft if SentenceDrafter(self.legs[0], self.place).can_translate(source) else self._plain
        )(source)
        if attempt.request:
            attempt = yield from self._in_register(source, attempt)
        inspector = self._inspector(source, attempt, matches)
        if attempt.request and self.terminology:
            inspect = inspector.inspected if inspector and self.is_second_try else None
            enforcer = TermEnforcer(self.legs[-1], self.terminology, self.align, inspect)
            attempt = yield from enforcer.enforced(source, attempt)
        if inspector and not attempt.is_useless and not is_damaged(attempt):
            attempt = yield from inspector.inspected(attempt)
        if is_damaged(attempt) and may_retry and not self.is_second_try:
            again = yield from self._unprimed().draft(source, matches)
            if not is_damaged(again) and self._demerit(source, again) <= self._demerit(source, attempt):
                return again
        return attempt

    def _inspector(self, source: str, attempt: Attempt, matches: Sequence[SentencePair]) -> DamageCheck | None:
        """Return an inspector, or None if nothing steers the draft or the model's plain draft is no measure."""
        hits = self.terminology.find(source) if self.terminology else []
        shown = attempt.request.examples if attempt.request else ()
        is_steered = bool(attempt.request) if attempt.adapted else bool(shown) or any(hit.enforced for hit in hits)
        if not is_steered or not self.whole.is_sound_alone:
            return None
        # A single beam is measure enough, and the cheapest.
        legs = [replace(leg, terminology=None, template=replace(leg.template, beam=1)) for leg in self.legs]
        remembered = tuple(dict.fromkeys([*shown, *matches[:1]]))
        return DamageCheck(self.whole, source, replace(self, legs=legs)._plain, self.omissions, hits, remembered)

    def _unprimed(self) -> "SegmentDrafter":
        """Return a steering that shows the model nothing first. Its draft still repairs a match, and gets its terms."""
        legs = [replace(leg, abilities=leg.abilities - {Ability.EXAMPLES, Ability.TERMS}) for leg in self.legs]
        return replace(self, legs=legs, is_second_try=True)

    def _demerit(self, source: str, attempt: Attempt) -> tuple[tuple[bool, int, int], int]:
        terms, wrong = self.terminology, 0
        if terms:
            hits = terms.find(source)
            wrong = len([*terms.find_missing(hits, attempt.text), *terms.find_forbidden(hits, attempt.text)])
        return attempt.badness, wrong

    def _plain(self, source: str, last: Callable[[str], Work[Attempt]] | None = None) -> Work[Attempt]:
        """Draft a sentence on each leg in turn. `last` replaces the last model's usual way."""
        english = Attempt(source)
        if len(self.legs) > 1:
            english = yield from SentenceDrafter(self.legs[0], self.place).sentence(source)
        attempt = yield from (last or SentenceDrafter(self.legs[-1], self.place).sentence)(english.text)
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
        return next((one for one in others if not is_wrong(one) and not is_worse(source, one, attempt)), attempt)
