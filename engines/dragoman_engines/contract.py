"""The one contract of every translation engine."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, fields
from enum import IntEnum, StrEnum
from typing import NamedTuple, Protocol


class Priority(IntEnum):
    CURRENT = 0  # the segment that the translator is on
    BATCH = 1


class Ability(StrEnum):
    """The optional parts of a request that not every engine honours, and that callers must know of."""

    EXAMPLES = "examples"
    TERMS = "terms"
    PREFIX = "prefix"
    SENTENCES = "sentences"  # those of the source after the first


class SentencePair(NamedTuple):
    source: str
    target: str


@dataclass(frozen=True, slots=True)
class Request:
    source: str
    source_language: str
    target_language: str
    examples: tuple[SentencePair, ...] = ()  # the best first
    terms: tuple[SentencePair, ...] = ()
    forbidden: tuple[str, ...] = ()
    context: tuple[SentencePair, ...] = ()  # the preceding segments, in order
    brief: str = ""
    prefix: str = ""  # the output begins with this
    expected: str = ""  # a guess at the output, which only saves time
    candidates: int = 1
    beam: int = 1
    avoid_repeats: bool = False  # for a retry after a loop


class Task(StrEnum):
    """What an LLM may be asked besides a plain translation."""

    FIX = "fix"  # mend the fault that the instruction names
    REWRITE = "rewrite"  # word the translation as the instruction asks
    EXPLAIN = "explain"  # say why the change that the instruction names was needed
    SPELL = "spell"  # write the source again without its typos
    READ = "read"  # write nothing, and give the log-probability of all of `expected` as what follows the source


@dataclass(frozen=True, slots=True, kw_only=True)
class TaskRequest(Request):
    """A request for a task, whose `expected` is the text in question. Only an engine that lists the task takes it."""

    task: Task
    instruction: str


def as_task(request: Request, task: Task, instruction: str = "") -> TaskRequest:
    parts = {field.name: getattr(request, field.name) for field in fields(Request)}
    return TaskRequest(**parts, task=task, instruction=instruction)


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str  # including the prefix
    log_probability: float | None = None  # the mean over the tokens that were not forced
    finished: bool = True  # False when the length limit cut it off
    prompt: str = ""


class TokenScores(NamedTuple):
    """How likely a model finds each token of a translation that it was given. The last token is the text's end."""

    spans: list[tuple[int, int]]  # offsets into the translation
    log_probabilities: list[float]

    @property
    def total(self) -> float:
        return sum(self.log_probabilities)


Answer = tuple[int, list[Candidate]]  # a request's index, and its candidates, the best first


class Engine(Protocol):
    @property
    def abilities(self) -> frozenset[Ability]: ...

    def translate(self, requests: Sequence[Request], priority: Priority = Priority.BATCH) -> Iterator[Answer]:
        """Yield each request's answer as it is ready. Closing it cancels the rest."""


class CompletingEngine(Protocol):
    """An engine that can go on from the middle of a word, quickly enough for someone who is typing."""

    def complete(self, request: Request, words: Sequence[str], terms: Sequence[str]) -> Generator[Candidate]:
        """Yield the output as it grows, word by word. It favours `words` for the word in hand, and `terms` anywhere."""

    def alternatives(self, request: Request) -> list[Candidate]:
        """Continue the prefix by a few words, in as many ways as the request has candidates, the likeliest first."""
