"""Proposals from an LLM for translations that exist: a fix for a finding, or a rewrite on request."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import regex

from dragoman.assistance.editing import EditableTranslation
from dragoman.assistance.fixing import Fixer, FixStep
from dragoman.assistance.rewrite_goals import REWRITE_GOALS, RewriteGoal, RewriteStyle
from dragoman.assistance.versions import TranslationToChange, VersionChecker
from dragoman.memory.score import differences
from dragoman.pipeline import rounds
from dragoman.pipeline.drafts.attempts import Translator
from dragoman.pipeline.loaded_models import LoadedModels
from dragoman.pipeline.rounds import Work, together
from dragoman.quality.findings import Finding
from dragoman.text.tagged import Text
from dragoman.text.words import find_words
from dragoman_engines.contract import Task, as_task
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

_REWRITES = 5
_CHANGES_NAMED = 3
_LONGEST_NAMED = 40
_LONGEST_REMARK = 240


class Proposal(NamedTuple):
    """A changed translation that has passed the checks, for the translator to accept or not."""

    target: Text
    reason: Message  # a few words, for the segment's record
    explanation: Message  # from the checks and the difference, so it is true
    remark: str  # the model's own account, if it gave one
    old_risk: float | None
    risk: float | None

    @property
    def risks(self) -> Message:
        if self.risk is None:
            return Message("assistance.risk-unknown")
        return Message("assistance.risk-change", old=self.old_risk, new=self.risk)


# A proposal, or the reason that there is none.
Outcome = Proposal | Message


class Reviser:
    """Proposes fixes and rewrites, each with its index, as it is ready. The caller closes the models."""

    def __init__(self, models: LoadedModels) -> None:
        self._models = models

    def fixes(self, faulty: Sequence[tuple[TranslationToChange, Finding]]) -> Iterator[tuple[int, Outcome]]:
        return rounds.run([self._fix(self._version_checker(subject), fault) for subject, fault in faulty])

    def rewrites(self, subjects: Sequence[TranslationToChange], goal: RewriteGoal) -> Iterator[tuple[int, Outcome]]:
        if Task.REWRITE not in self._tasks:
            raise DragomanError("assistance.cannot-rewrite", llm=self._models.llm_name)
        return rounds.run([self._rewrite(self._version_checker(subject), goal) for subject in subjects])

    @cached_property
    def _llm(self) -> Translator:
        return replace(self._models.llm, service=self._models.llm_tasks)

    @cached_property
    def _tasks(self) -> frozenset[Task]:
        return self._models.llm_engine.tasks()

    def _version_checker(self, subject: TranslationToChange) -> VersionChecker:
        models = self._models
        # In this order the three load side by side, and nothing starts where there is no LLM.
        _ = self._llm
        scorer = models.scorer
        models.checker.prepare([subject.target], models.notify)
        return VersionChecker(subject, models.checker, scorer)

    def _fix(self, checker: VersionChecker, fault: Finding) -> Work[Outcome]:
        if self._models.withholds(checker.subject.source, checker.subject.target):
            return Message("assistance.translation-withheld")
        follows_instructions = Task.FIX in self._tasks
        old = yield from checker.scored(checker.checked(checker.subject.target))
        is_seen = any(found.key == fault.key for found in old.findings)
        if self._models.withholds_terms and fault.check == "terms" and not is_seen:
            return Message("assistance.term-withheld")
        steps = yield from Fixer(self._models, self._llm, follows_instructions, checker).steps(old, fault)
        if not steps or not (new := steps[-1].version).may_replace(old):
            code = "assistance.no-fix" if follows_instructions else "assistance.no-fix-without-instructions"
            return Message(code, llm=self._models.llm_name)
        faults = dict.fromkeys(_as_sentence(step.fault.message) for step in steps)
        changes = _changes(old.target.plain, new.target.plain) or [Message("assistance.change-tags")]
        remark = yield from self._remark(checker.subject, steps, " ".join(changes))
        reason = Message("assistance.reason-fix", check=fault.check)
        explanation = Message("assistance.sentences", sentences=[*faults, *changes])
        return Proposal(new.target, reason, explanation, remark, old.score.risk, new.score.risk)

    def _remark(self, subject: TranslationToChange, steps: Sequence[FixStep], changes: str) -> Work[str]:
        """Ask the model why. One that did not find the fix when told the fault would only make its reasons up."""
        if Task.EXPLAIN not in self._tasks or not steps[0].is_understood:
            return ""
        old, new = subject.target.spaced(), steps[-1].version.target.spaced()
        request = replace(self._llm.template, source=subject.source.spaced(), expected=old)
        (answer,) = yield from self._llm.service.ask(as_task(request, Task.EXPLAIN, changes))
        remark = regex.split(r"(?<=\.)\s(?=\p{Lu})|\n", answer.text)[0]
        is_whole = answer.finished or remark != answer.text
        is_to_the_point = (_words(old) ^ _words(new)) & _words(remark) and remark.strip('"“” ') not in (old, new)
        return remark if is_whole and is_to_the_point and len(remark) <= _LONGEST_REMARK else ""

    def _rewrite(self, checker: VersionChecker, goal: RewriteGoal) -> Work[Outcome]:
        llm, source, target = self._llm, checker.subject.source, checker.subject.target
        if self._models.withholds(source, target):
            return Message("assistance.translation-withheld")
        editable = EditableTranslation(source, target, llm.target_language)
        request = replace(llm.request(editable.source), expected=editable.target, candidates=_REWRITES)
        attempts = yield from llm.attempt(editable.source, as_task(request, Task.REWRITE, goal.instruction))
        changes = (list(editable.edits(attempt.text)) for attempt in attempts if attempt.text)
        targets = yield from together(editable.edited(edits, self._models.place) for edits in changes if edits)
        fitting = [new for new in targets if new and self._meets(goal, source, target, new)]
        if not fitting:
            return Message(goal.unmet_code)
        old, *versions = yield from together(checker.scored(checker.checked(one)) for one in (target, *fitting))
        new = next((one for one in versions if one.may_replace(old)), None)
        if not new:
            return Message("assistance.no-safe-rewrite")
        heading = goal.title[:1].upper() + goal.title[1:].rstrip(".")
        explanation = Message(goal.met_code, goal=heading, new=len(new.target.plain), old=len(target.plain))
        reason = Message("assistance.reason-rewrite", goal=goal.title)
        return Proposal(new.target, reason, explanation, "", old.score.risk, new.score.risk)

    def _meets(self, goal: RewriteGoal, source: Text, old: Text, new: Text) -> bool:
        """Tell whether a new wording meets the goal, as far as a rule can tell."""
        if goal == REWRITE_GOALS[RewriteStyle.SHORTER]:
            return len(new.plain) < len(old.plain)
        if goal == REWRITE_GOALS[RewriteStyle.FORMAL]:
            findings = replace(self._models.checker, formality="formal").check(source, new)
            return all(finding.check != "formality" for finding in findings)
        return True


def _as_sentence(message: str) -> str:
    return message if message.endswith(".") else Message("assistance.sentence", text=message)


def _changes(old: str, new: str) -> list[Message]:
    """Describe each change in a sentence, or all of them in one if they are many or long."""
    pairs = [(old[start:end].strip(), new[first:last].strip()) for start, end, first, last in differences(old, new)]
    if len(pairs) > _CHANGES_NAMED or any(len(side) > _LONGEST_NAMED for pair in pairs for side in pair):
        return [Message("assistance.change-reworded")]
    return [_change(*pair) for pair in pairs]


def _change(old: str, new: str) -> Message:
    if old:
        return Message("assistance.change-replaced" if new else "assistance.change-removed", old=old, new=new)
    return Message("assistance.change-added" if new else "assistance.change-space", new=new)


def _words(text: str) -> set[str]:
    return {word.text.casefold() for word in find_words(text)}
