"""Proposals from an LLM for translations that exist: a fix for a finding, or a rewrite on request."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import regex

from dragoman.assistance.fixing import Fixer, Step
from dragoman.assistance.grafting import Stock
from dragoman.assistance.vetting import Subject, Vetter
from dragoman.assistance.wishes import Wish
from dragoman.memory.score import differences
from dragoman.pipeline import rounds
from dragoman.pipeline.drafts.attempts import Translator
from dragoman.pipeline.machines import Machines
from dragoman.pipeline.rounds import Work, together
from dragoman.quality.findings import Finding
from dragoman.text.tagged import Text
from dragoman.text.words import find_words
from dragoman_engines.llm.tasks import Task, as_task
from dragoman_messages.errors import DragomanError

_REWRITES = 5
_CHANGES_NAMED = 3
_LONGEST_NAMED = 40
_LONGEST_REMARK = 240
_WITHHELD = "{} comes from a project whose policy keeps its text from this LLM."


class Proposal(NamedTuple):
    target: Text
    reason: str  # a few words, for the segment's record
    explanation: str  # from the checks and the difference, so it is true
    remark: str  # the model's own account, if it gave one
    old_risk: float | None
    risk: float | None

    @property
    def risks(self) -> str:
        return "Risk is not estimated" if self.risk is None else f"Risk {self.old_risk:.0%} → {self.risk:.0%}"


# Or else why there is none.
Outcome = Proposal | str


class Reviser:
    """Outcomes come with their index, as each is ready. The machines stay their owner's to close."""

    def __init__(self, machines: Machines) -> None:
        self._machines = machines

    def fixes(self, faulty: Sequence[tuple[Subject, Finding]]) -> Iterator[tuple[int, Outcome]]:
        return rounds.run([self._fix(self._vetter(subject), fault) for subject, fault in faulty])

    def rewrites(self, subjects: Sequence[Subject], wish: Wish) -> Iterator[tuple[int, Outcome]]:
        if Task.REWRITE not in self._tasks:
            raise DragomanError(f"{self._machines.cannot_follow_instructions}, so it cannot rewrite on request.")
        return rounds.run([self._rewrite(self._vetter(subject), wish) for subject in subjects])

    @cached_property
    def _llm(self) -> Translator:
        return replace(self._machines.llm, service=self._machines.llm_tasks)

    @cached_property
    def _tasks(self) -> frozenset[Task]:
        return self._machines.llm_engine.tasks()

    def _vetter(self, subject: Subject) -> Vetter:
        machines = self._machines
        # In this order the three load side by side, and nothing starts where there is no LLM.
        _, scorer = self._llm, machines.scorer
        machines.checker.prepare([subject.target], machines.notify)
        return Vetter(subject, machines.checker, scorer)

    def _fix(self, vetter: Vetter, fault: Finding) -> Work[Outcome]:
        if self._machines.withholds(vetter.subject.source, vetter.subject.target):
            return _WITHHELD.format("The translation")
        obeys = Task.FIX in self._tasks
        old = yield from vetter.scored(vetter.checked(vetter.subject.target))
        if self._machines.withholds_terms and fault.check == "terms" and fault not in old.findings:
            return _WITHHELD.format("The term")
        steps = yield from Fixer(self._machines, self._llm, obeys, vetter).steps(old, fault)
        if not steps or not (new := steps[-1].version).may_replace(old):
            limit = "" if obeys else f" {self._machines.cannot_follow_instructions}, so it could only translate again."
            return f"The LLM found no fix that passes the checks and is no riskier.{limit}"
        faults = " ".join(dict.fromkeys(_diagnosis(step.fault) for step in steps))
        changes = _changes(old.target.plain, new.target.plain) or "The tags are placed anew."
        remark = yield from self._remark(vetter.subject, steps, changes)
        return Proposal(
            new.target, f"fix for {fault.check}", f"{faults} {changes}", remark, old.score.risk, new.score.risk
        )

    def _remark(self, subject: Subject, steps: Sequence[Step], changes: str) -> Work[str]:
        """A model that did not find the fix when told the fault would only make its reasons up."""
        if Task.EXPLAIN not in self._tasks or not steps[0].is_understood:
            return ""
        old, new = subject.target.spaced(), steps[-1].version.target.spaced()
        request = replace(self._llm.template, source=subject.source.spaced(), expected=old)
        (answer,) = yield from self._llm.service.ask(as_task(request, Task.EXPLAIN, changes))
        remark = regex.split(r"(?<=\.)\s(?=\p{Lu})|\n", answer.text)[0]
        is_whole = answer.finished or remark != answer.text
        is_to_the_point = (_words(old) ^ _words(new)) & _words(remark) and remark.strip('"“” ') not in (old, new)
        return remark if is_whole and is_to_the_point and len(remark) <= _LONGEST_REMARK else ""

    def _rewrite(self, vetter: Vetter, wish: Wish) -> Work[Outcome]:
        llm, (source, target, *_) = self._llm, vetter.subject
        if self._machines.withholds(source, target):
            return _WITHHELD.format("The translation")
        stock = Stock(source, target, llm.target_language)
        request = replace(llm.request(stock.source), expected=stock.target, candidates=_REWRITES)
        attempts = yield from llm.attempt(stock.source, as_task(request, Task.REWRITE, wish.instruction))
        changes = (list(stock.edits(attempt.text)) for attempt in attempts if attempt.text)
        targets = yield from together(stock.edited(edits, self._machines.place) for edits in changes if edits)
        fitting = [new for new in targets if new and wish.is_met(source, target, new, self._machines.checker)]
        if not fitting:
            return f"The LLM found no other wording that {wish.demand}."
        old, *versions = yield from together(vetter.scored(vetter.checked(one)) for one in (target, *fitting))
        if not (new := next((one for one in versions if one.may_replace(old)), None)):
            return "None of the LLM's rewrites passes the checks and is no riskier."
        lengths = f"{len(new.target.plain)} characters for {len(target.plain)}."
        explanation = f"{wish.title[:1].upper()}{wish.title[1:].rstrip('.')}: {lengths}"
        return Proposal(new.target, f"rewritten: {wish.title}", explanation, "", old.score.risk, new.score.risk)


def _diagnosis(fault: Finding) -> str:
    return f"{fault.message.rstrip('.')}."


def _changes(old: str, new: str) -> str:
    pairs = [(old[start:end].strip(), new[first:last].strip()) for start, end, first, last in differences(old, new)]
    if len(pairs) > _CHANGES_NAMED or any(len(side) > _LONGEST_NAMED for pair in pairs for side in pair):
        return "It is worded anew."
    return " ".join(_change(*pair) for pair in pairs)


def _change(old: str, new: str) -> str:
    if old and new:
        return f"“{old}” becomes “{new}”."
    return f"“{old}” is taken out." if old else f"“{new}” is put in." if new else "A space is changed."


def _words(text: str) -> set[str]:
    return {word.text.casefold() for word in find_words(text)}
