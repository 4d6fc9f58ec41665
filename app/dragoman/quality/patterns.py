"""The user's own checks: regular expressions."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import regex

from dragoman.library.user_data import store, stored
from dragoman.quality.comparison import Comparison
from dragoman.quality.findings import Finding, Severity
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import base_language, find_language

_SECONDS = 0.25  # for one text; a pattern such as (a|a)+$ can take years
_MOST_TIMEOUTS = 3
_MOST_FINDINGS = 10
_MOST_REPEATS = 10_000  # counted repeats are unrolled when a pattern is compiled, and nested ones multiply
_GROUP_REFERENCE = regex.compile(r"\$([1-9])")


@dataclass(frozen=True)
class Pattern:
    """The target must not have `target` or, if it is `required`, must have it. With `source`, only where that is."""

    message: str  # also its name
    target: str  # $1 stands for what the first group of `source` found
    source: str = ""
    required: bool = False
    severity: Severity = Severity.WARNING
    language: str = ""  # of the target; empty for all

    def validate(self) -> None:
        if not self.message.strip() or not self.target:
            raise DragomanError("A pattern needs a message, and something to look for in the target")
        references = [int(number) for number in _GROUP_REFERENCE.findall(self.target)]
        if max(references, default=0) > _compiled(self.source).groups:
            raise DragomanError(f"'{self.target}' refers to a group that the source's pattern lacks")
        _compiled(_GROUP_REFERENCE.sub("x", self.target))

    def findings(self, source: str, target: str) -> Iterator[Finding]:
        if self._timeouts[_MOST_TIMEOUTS - 1 :]:
            yield self._too_slow
            return
        try:
            yield from list(dict.fromkeys(self._findings(source, target)))[:_MOST_FINDINGS]
        except TimeoutError:
            self._timeouts.append(None)
            yield self._too_slow
        except DragomanError as error:  # it was typed into settings.json
            message = f"The pattern '{self.message}' was not checked: {error}"
            yield Finding("patterns.unchecked", Severity.NOTE, message, about=self.message)

    def _findings(self, source: str, target: str) -> Iterator[Finding]:
        causes = list(_compiled(self.source).finditer(source, timeout=_SECONDS)) if self.source else [None]
        for cause in causes[:_MOST_FINDINGS]:
            wanted = _compiled(_filled_in(self.target, cause.groups("") if cause else ()))
            spans = [found.span() for found in wanted.finditer(target, timeout=_SECONDS)]
            for span in ([] if spans else [None]) if self.required else spans:
                yield Finding(
                    "patterns.own", self.severity, self.message, span, cause.span() if cause else None, self.message
                )

    @cached_property
    def _timeouts(self) -> list[None]:
        return []

    @property
    def _too_slow(self) -> Finding:
        message = f"The pattern '{self.message}' takes too long, and was not checked"
        return Finding("patterns.unchecked", Severity.NOTE, message, about=self.message)


def saved_patterns() -> list[Pattern]:
    saved: list[Any] = stored("patterns", [])
    try:
        patterns = [Pattern(**{**fields, "severity": Severity(fields.get("severity", "warning"))}) for fields in saved]
        if all(isinstance(text, str) for it in patterns for text in (it.message, it.target, it.source, it.language)):
            return patterns
    except (AttributeError, TypeError, ValueError):
        pass
    raise DragomanError('The saved patterns are damaged. To drop them, put "patterns": [] into settings.json')


def save_pattern(pattern: Pattern) -> None:
    """In place of one with the same message."""
    pattern.validate()
    _store([*(other for other in saved_patterns() if other.message != pattern.message), pattern])


def remove_pattern(message: str) -> None:
    patterns = saved_patterns()
    if all(pattern.message != message for pattern in patterns):
        raise DragomanError(f"There is no pattern '{message}'. See: dragoman quality patterns")
    _store([pattern for pattern in patterns if pattern.message != message])


def check_patterns(comparison: Comparison) -> Iterator[Finding]:
    source, target = comparison.source, comparison.target
    for pattern in comparison.patterns:
        if not pattern.language or find_language(pattern.language) in (target.language, base_language(target.language)):
            yield from pattern.findings(source.text.plain, target.text.plain)


def _store(patterns: list[Pattern]) -> None:
    store("patterns", [asdict(pattern) for pattern in patterns] or None)


def _filled_in(written: str, groups: Sequence[str]) -> str:
    return _GROUP_REFERENCE.sub(lambda at: regex.escape("".join(groups[int(at[1]) - 1 : int(at[1])])), written)


def _compiled(written: str) -> regex.Pattern[str]:
    repeats = 1
    for count in regex.findall(r"\{(\d{1,12})", written):
        repeats *= max(int(count), 1)
    if repeats > _MOST_REPEATS and regex.search(r"\)\{|\{\d{5}", written):
        raise DragomanError(f"'{written}' repeats more than {_MOST_REPEATS:,} times")
    try:
        return regex.compile(written)
    except (regex.error, RecursionError, OverflowError) as error:
        raise DragomanError(f"'{written}' is not a valid pattern: {error}") from error
