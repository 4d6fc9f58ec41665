"""Looking for the smallest change that mends a finding.

A model that follows instructions is told the fault. Any model translates again, from the flagged words on where it can
be made to. Each of a reply's changes is then tried by itself too, as a small model mends one thing and spoils another.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel

from dragoman.alignment.counterparts import target_span
from dragoman.assistance.editing import Edit, EditableTranslation
from dragoman.assistance.versions import Version, VersionChecker
from dragoman.pipeline.drafts.attempts import Attempt, Translator
from dragoman.pipeline.drafts.enforcing import TermEnforcer
from dragoman.pipeline.loaded_models import LoadedModels
from dragoman.pipeline.rounds import Work, together
from dragoman.quality.findings import Finding
from dragoman.text.carrying_emphasis import with_added_of
from dragoman.text.stretches import Stretch
from dragoman.text.tagged import Text
from dragoman.text.words import find_words
from dragoman_engines.contract import Ability, Task, as_task

_CANDIDATES = 3
_MOST_PLACES = 2
_MOST_STEPS = 4
# Characters that may change beside the flagged ones, as an article or an ending does.
_BESIDE = 8
_BESIDE_IF_INSTRUCTED = 24
_COST_OF_CHANGE = 3  # against risk; both run from 0 to 1
# Only the risk model can say that a doubt is mended, and among many candidates one will please it a little by chance.
_SAFER_BY = 0.2
_ENDING = regex.compile(r"\W+$")
_PART_OF_WORD = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}\d]+$")


class FixStep(NamedTuple):
    """One fault, and the version that mends it."""

    fault: Finding
    version: Version
    # The LLM mended the risk model's finding when told of it, so it can be asked to explain.
    is_understood: bool = False


@dataclass(frozen=True)
class Fixer:
    """Mends the faults of one translation with an LLM."""

    models: LoadedModels
    llm: Translator
    follows_instructions: bool
    checker: VersionChecker

    def steps(self, start: Version, fault: Finding) -> Work[list[FixStep]]:
        """Mend this fault and then any errors that are left, for as long as that succeeds."""
        steps: list[FixStep] = []
        for _ in range(_MOST_STEPS):
            step = yield from self._step(start, fault)
            if not step:
                break
            steps.append(step)
            start = step.version
            if not start.errors:
                break
            fault = start.errors[0]
        return steps

    def _step(self, old: Version, fault: Finding) -> Work[FixStep | None]:
        instructed, targets = yield from (self._tagged(old) if fault.check == "tags" else self._worded(old, fault))
        is_doubt = not old.found_by(fault.check)  # no rule can tell whether it is mended
        checked = (self.checker.checked(target) for target in dict.fromkeys((instructed, *targets)) if target)
        clean = (new for new in checked if new.is_as_clean_as(old) and (is_doubt or _mends(fault, old, new)))
        versions = yield from together(map(self.checker.scored, clean))
        safe = [new for new in versions if new.is_as_safe_as(old, _SAFER_BY if is_doubt else 0)]
        if as_instructed := next((new for new in safe if new.target == instructed), None):
            return FixStep(fault, as_instructed, is_understood=is_doubt)

        def penalty(new: Version) -> tuple[int, float]:
            change = Indel.normalized_distance(old.target.plain, new.target.plain)
            return len(new.errors), (new.score.risk or 0) + _COST_OF_CHANGE * change

        return FixStep(fault, min(safe, key=penalty)) if safe else None

    def _tagged(self, old: Version) -> Work[tuple[None, list[Text | None]]]:
        """Place the tags anew with the encoder, as models never carry them."""
        target, doubtful = yield from self.models.place.ask((self.checker.subject.source, Text(old.target.plain)))
        return None, [None if doubtful else with_added_of(old.target, target)]

    def _worded(self, old: Version, fault: Finding) -> Work[tuple[Text | None, list[Text | None]]]:
        """Return what the model answered when told the fault, and every other wording that is worth checking."""
        llm, place = self.llm, self.models.place
        editable = EditableTranslation(self.checker.subject.source, old.target, llm.target_language)
        # The risk model's general warning has its places in the notes that come with it.
        is_general = fault.check == "risk" and not (fault.target_span or fault.source_span)
        faults = old.score.findings if is_general and old.score.findings else (fault,)
        spans = yield from self._places(editable, faults)
        request = replace(llm.request(editable.source), expected=editable.target, candidates=_CANDIDATES)
        prefixes = _prefixes(editable.target, spans, faults) if Ability.PREFIX in llm.abilities else [""]
        requests = [replace(request, prefix=prefix) for prefix in prefixes]
        if self.follows_instructions:
            requests.insert(0, as_task(request, Task.FIX, " ".join(found.message for found in faults)))
        works = [llm.attempt(editable.source, one) for one in requests]
        if fault.check == "terms":
            works.append(self._with_terms(editable))
        answers = yield from together(works)
        replies = [list(editable.edits(one.text)) if one.text else [] for attempts in answers for one in attempts]
        parts = [part for edits in replies for part in _parts(edits, spans)]
        first = replies[0] if self.follows_instructions else []
        if spans and old.found_by(fault.check):
            # A rule says just what is wrong, which is no reason to reword what a person wrote around it.
            parts += [(edit,) for edits in replies for edit in _narrowed(edits, spans[0])]
            parts = [part for part in parts if _beyond(part, spans) <= _BESIDE]
            first = first if _beyond(first, spans) <= _BESIDE_IF_INSTRUCTED else []
        instructed = (yield from editable.edited(first, place)) if first else None
        return instructed, (yield from together(editable.edited(part, place) for part in dict.fromkeys(parts)))

    def _places(self, editable: EditableTranslation, faults: Sequence[Finding]) -> Work[list[Stretch]]:
        """Return where in the translation to look. A fault that points into the source is followed across."""
        spans = [editable.in_target(fault.target_span) for fault in faults]
        for fault in faults:
            if not fault.target_span and (span := editable.in_source(fault.source_span)):
                alignment = yield from self.models.align.ask((editable.source, editable.target))
                if across := target_span(alignment, *span):
                    spans.append((across.start, across.end))
        return [span for span in spans if span][:_MOST_PLACES]

    def _with_terms(self, editable: EditableTranslation) -> Work[list[Attempt]]:
        llm = self.llm
        assert llm.terminology
        draft = replace(
            llm.judged(editable.source, editable.target), source=editable.source, request=llm.request(editable.source)
        )
        return [(yield from TermEnforcer(llm, llm.terminology, self.models.align).enforced(editable.source, draft))]


def _mends(fault: Finding, old: Version, new: Version) -> bool:
    """Tell whether the new version has fewer findings of the fault's check, and has lost this one."""

    def alike(version: Version) -> int:
        return sum(found.key == fault.key for found in version.findings)

    return new.found_by(fault.check) < old.found_by(fault.check) and alike(new) < max(alike(old), 1)


def _parts(edits: list[Edit], spans: Sequence[Stretch]) -> Iterator[tuple[Edit, ...]]:
    """Yield all of a reply's changes, those at the flagged places, and each of those alone."""
    near = [edit for edit in edits if not spans or any(map(edit.touches, spans))]
    yield from (tuple(part) for part in (edits, near) if part)
    yield from ((edit,) for edit in near)


def _narrowed(edits: list[Edit], span: Stretch) -> Iterator[Edit]:
    """Yield each word or two of a wider change, in place of the flagged words alone."""
    for edit in edits:
        if edit.start <= span[0] < span[1] <= edit.end:
            words = find_words(edit.new)
            for first, last in (*zip(words, words, strict=True), *pairwise(words)):
                yield Edit(*span, edit.new[first.start : last.end])


def _beyond(edits: Sequence[Edit], spans: Sequence[Stretch]) -> int:
    """Return how many more characters are replaced than are flagged."""
    return sum(edit.end - edit.start for edit in edits) - sum(end - start for start, end in spans)


def _prefixes(target: str, spans: Sequence[Stretch], faults: Sequence[Finding]) -> list[str]:
    """Return the beginnings of the translation from which a model is to go on."""
    starts = [start for start, _ in spans] or [0]
    if faults[0].check == "repetition":
        starts = [target.find(" ", start) + 1 for start in starts]  # the first time is right
    elif not any(fault.target_span for fault in faults):
        starts.append(len(_ENDING.sub("", target)))  # what is missing is often the end
    return list(dict.fromkeys(_PART_OF_WORD.sub("", target[:start]) for start in starts))
