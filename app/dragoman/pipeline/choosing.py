"""Spending effort where it pays: one draft for every segment, and a second engine's for those that need it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from dragoman.formats.units import Origin
from dragoman.pipeline.attempts import Attempt
from dragoman.pipeline.machines import Machines
from dragoman.pipeline.rounds import Work
from dragoman.pipeline.routing import route_of
from dragoman.pipeline.steering import Steering
from dragoman.quality.findings import Finding
from dragoman.text.tagged import Text
from dragoman_engines.contract import Pair


class Choice(NamedTuple):
    attempt: Attempt
    origin: Origin
    reason: str


class Chooser:
    def __init__(self, machines: Machines) -> None:
        self._machines = machines
        self._route = route_of(machines)

    def draft(self, plain: str, matches: Sequence[Pair], context: tuple[Pair, ...]) -> Work[Choice]:
        first, second, reason, _ = self._route
        attempt = yield from self._steering(first, context).draft(plain, matches)
        if second and (errors := self._errors(plain, attempt)):
            other = yield from self._steering(second, context).draft(plain, matches)
            if (other.badness[0], len(self._errors(plain, other))) < (attempt.badness[0], len(errors)):
                return Choice(other, second, f"the {first.upper()} draft had errors")
        return Choice(attempt, first, reason)

    def _steering(self, origin: Origin, context: tuple[Pair, ...]) -> Steering:
        machines = self._machines
        if origin is Origin.LLM:
            legs = [replace(machines.llm, template=replace(machines.llm.template, context=context))]
        else:
            legs = machines.nmt
        return Steering(legs, machines.place, machines.align, machines.checker.terminology, machines.checker.formality)

    def _errors(self, plain: str, attempt: Attempt) -> list[Finding]:
        findings = (*self._machines.checker.check(Text(plain), Text(attempt.text)), *attempt.notes)
        return [found for found in findings if found.is_error or found.check in ("formality", "match")]
