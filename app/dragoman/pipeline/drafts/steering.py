"""One segment's draft on one engine, steered by the memory, the brief and the glossary, in that order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from dragoman.pipeline.drafts.attempts import Attempt, Translator
from dragoman.pipeline.drafts.drafting import Drafter, Place
from dragoman.pipeline.drafts.enforcing import Enforcer
from dragoman.pipeline.drafts.falling_back import is_worse
from dragoman.pipeline.rounds import Service, Work
from dragoman.pipeline.sentences.pieces import pieces_of
from dragoman.quality.register import check_formality, register_example
from dragoman_engines.contract import Ability, Pair

if TYPE_CHECKING:
    from dragoman.alignment.links import Alignment
    from dragoman.glossary.matching import Terminology
    from dragoman.pipeline.drafts.exemplifying import Examples


@dataclass(frozen=True)
class Steering:
    legs: Sequence[Translator]  # one, or two through English
    place: Place
    align: "Service[tuple[str, str], Alignment]"
    terminology: "Terminology | None"
    formality: str

    @property
    def whole(self) -> Translator:
        """From the job's source to its target. Through English no model does that, and this one only judges."""
        first, last = self.legs[0], self.legs[-1]
        if first is last:
            return first
        template = replace(last.template, source_language=first.template.source_language)
        return replace(last, template=template, abilities=frozenset())

    def draft(self, plain: str, matches: Sequence[Pair] = (), examples: "Examples | None" = None) -> Work[Attempt]:
        """`examples` are by meaning, for a segment that has no match."""
        if examples and Ability.EXAMPLES in self.whole.abilities:
            return self._in_pieces(plain, partial(self._steered, partial(examples.draft, self.whole, self._plain)))
        if not matches:
            return self._in_pieces(plain, partial(self._steered, self._plain))
        from dragoman.pipeline.drafts.adapting import Adapter

        adapter = Adapter(self.whole, plain, matches, self._unmatched, self.align)
        steered = partial(self._steered, adapter.sentence)
        return steered(plain) if adapter.takes_whole else self._in_pieces(plain, steered)

    def alternatives(self, plain: str, count: int) -> list[Work[Attempt]]:
        """Drafts from the best beams of one wider search, made without the memory."""

        def ranked(rank: int, source: str) -> Work[Attempt]:
            candidates = yield from Drafter(self.legs[-1], self.place).candidates(source, count)
            return candidates[min(rank, len(candidates) - 1)]

        ways = (partial(self._plain, last=partial(ranked, rank)) for rank in range(count))
        return [self._in_pieces(plain, partial(self._steered, way)) for way in ways]

    def _unmatched(self, plain: str) -> Work[Attempt]:
        """Several sentences must get their terms here, as they cannot be decoded again once they are joined."""
        is_single = len(pieces_of(plain, self.whole.source_language)) == 1
        return self._in_pieces(plain, self._plain if is_single else partial(self._steered, self._plain))

    def _in_pieces(self, plain: str, draft: Callable[[str], Work[Attempt]]) -> Work[Attempt]:
        return Drafter(self.whole, self.place).in_pieces(plain, pieces_of(plain, self.whole.source_language), draft)

    def _steered(self, draft: Callable[[str], Work[Attempt]], source: str) -> Work[Attempt]:
        attempt = yield from (draft if Drafter(self.legs[0], self.place).can_translate(source) else self._plain)(source)
        if attempt.request:
            attempt = yield from self._in_register(source, attempt)
        if attempt.request and self.terminology:
            attempt = yield from Enforcer(self.legs[-1], self.terminology, self.align).enforced(source, attempt)
        return attempt

    def _plain(self, source: str, last: Callable[[str], Work[Attempt]] | None = None) -> Work[Attempt]:
        """`last` replaces the last model's usual way."""
        english = Attempt(source)
        if len(self.legs) > 1:
            english = yield from Drafter(self.legs[0], self.place).sentence(source)
        attempt = yield from (last or Drafter(self.legs[-1], self.place).sentence)(english.text)
        return replace(attempt, notes=(*english.notes, *attempt.notes), inherited=english.notes)

    def _in_register(self, source: str, attempt: Attempt) -> Work[Attempt]:
        """Where the draft has du for Sie or the reverse, the model is shown a sentence that has it right."""
        translator = self.legs[-1]

        def is_wrong(one: Attempt) -> bool:
            return any(check_formality(replace(translator.comparison(source, one.text), formality=self.formality)))

        request = attempt.request
        assert request
        if not is_wrong(attempt) or not (shown := register_example(request.target_language, self.formality)):
            return attempt
        example = Pair(register_example(request.source_language, self.formality) or shown, shown)
        # Without an example, a wider search may still hold the other register.
        examples = (example,) if Ability.EXAMPLES in translator.abilities else ()
        request = replace(request, examples=examples, expected="", beam=4, candidates=translator.most_candidates)
        others = yield from translator.again(replace(attempt, adapted=False), request)
        return next((one for one in others if not is_wrong(one) and not is_worse(source, one, attempt)), attempt)
