"""The user's own checks: regular expressions."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property

import regex

from dragoman.library.user_data import PATTERNS
from dragoman.quality.findings import Finding, Severity
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message, verbatim
from dragoman_models.languages import base_language, find_language

_SECONDS = 0.25  # for one text; a pattern such as (a|a)+$ can take years
_MOST_TIMEOUTS = 3
_MOST_FINDINGS = 10
_MOST_REPEATS = 10_000  # counted repeats are unrolled when a pattern is compiled, and nested ones multiply
_GROUP_REFERENCE = regex.compile(r"\$([1-9])")


@dataclass(frozen=True)
class Pattern:
    """A user's check: the target must not match `target`, or must if `required`. `source` narrows where it applies."""

    message: str  # also its name
    target: str  # $1 stands for what the first group of `source` found
    source: str = ""
    required: bool = False
    severity: Severity = Severity.WARNING
    language: str = ""  # of the target; empty for all

    def validate(self) -> None:
        if not self.message.strip() or not self.target:
            raise DragomanError("quality.pattern-incomplete")
        references = [int(number) for number in _GROUP_REFERENCE.findall(self.target)]
        if max(references, default=0) > _compiled(self.source).groups:
            raise DragomanError("quality.pattern-group-lacking", pattern=self.target)
        _compiled(_GROUP_REFERENCE.sub("x", self.target))

    def applies_to(self, language: str) -> bool:
        return not self.language or find_language(self.language) in (language, base_language(language))

    def findings(self, source: str, target: str) -> Iterator[Finding]:
        """Yield what the pattern objects to, or a note that it could not be checked."""
        if len(self._timeouts) >= _MOST_TIMEOUTS:
            yield self._too_slow
            return
        try:
            yield from list(dict.fromkeys(self._findings(source, target)))[:_MOST_FINDINGS]
        except TimeoutError:
            self._timeouts.append(None)
            yield self._too_slow
        except DragomanError as error:  # an earlier release let it be typed into settings.json
            message = Message("patterns.unchecked.invalid", name=self.message, cause=error)
            yield Finding.of(message, Severity.NOTE, about=self.message)

    def _findings(self, source: str, target: str) -> Iterator[Finding]:
        causes = list(_compiled(self.source).finditer(source, timeout=_SECONDS)) if self.source else [None]
        for cause in causes[:_MOST_FINDINGS]:
            wanted = _compiled(_filled_in(self.target, cause.groups("") if cause else ()))
            spans: list[tuple[int, int] | None] = [found.span() for found in wanted.finditer(target, timeout=_SECONDS)]
            if self.required:
                spans = [] if spans else [None]
            source_span = cause.span() if cause else None
            for span in spans:
                yield Finding("patterns.own", self.severity, verbatim(self.message), span, source_span, self.message)

    @cached_property
    def _timeouts(self) -> list[None]:
        """One entry for each text on which the pattern ran out of time."""
        return []

    @property
    def _too_slow(self) -> Finding:
        return Finding.of(Message("patterns.unchecked.slow", name=self.message), Severity.NOTE, about=self.message)


def saved_patterns() -> list[Pattern]:
    saved = PATTERNS.get()
    try:
        patterns = [Pattern(**{**fields, "severity": Severity(fields.get("severity", "warning"))}) for fields in saved]
        if all(isinstance(text, str) for it in patterns for text in (it.message, it.target, it.source, it.language)):
            return patterns
    except (AttributeError, TypeError, ValueError):
        pass
    raise DragomanError("quality.patterns-damaged")


def save_pattern(pattern: Pattern, *, replacing: str = "") -> None:
    """Store a pattern, in place of one with the same message, and of the one whose message is `replacing`."""
    pattern.validate()
    _store([*(other for other in saved_patterns() if other.message not in (pattern.message, replacing)), pattern])


def remove_pattern(message: str) -> None:
    patterns = saved_patterns()
    if all(pattern.message != message for pattern in patterns):
        raise DragomanError("quality.pattern-unknown", name=message)
    _store([pattern for pattern in patterns if pattern.message != message])


def _store(patterns: list[Pattern]) -> None:
    PATTERNS.set([asdict(pattern) for pattern in patterns] or None)


def _filled_in(written: str, groups: Sequence[str]) -> str:
    return _GROUP_REFERENCE.sub(lambda at: regex.escape("".join(groups[int(at[1]) - 1 : int(at[1])])), written)


def _compiled(written: str) -> regex.Pattern[str]:
    repeats = 1
    for count in regex.findall(r"\{(\d{1,12})", written):
        repeats *= max(int(count), 1)
    if repeats > _MOST_REPEATS and regex.search(r"\)\{|\{\d{5}", written):
        raise DragomanError("quality.pattern-repeats", pattern=written, most=_MOST_REPEATS)
    try:
        return regex.compile(written)
    except (regex.error, RecursionError, OverflowError) as error:
        raise DragomanError("quality.pattern-invalid", pattern=written, cause=error) from error
