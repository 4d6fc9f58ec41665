"""Many segments' work, written one segment at a time and run in batches.

The work on a segment is a generator that yields its questions for the models and is sent their answers. So retries and
repairs read as plain sequential code, while each model still gets large batches.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from dragoman_messages.errors import DragomanError

Question = TypeVar("Question")
Answer = TypeVar("Answer")
Result = TypeVar("Result")

_QUICK_BATCH = 48
_SECONDS_BETWEEN_QUICK_BATCHES = 1.0


class Ask(NamedTuple):
    """A question, with the service that is to answer it."""

    service: "Service[Any, Any]"
    question: Any


Work = Generator[list[Ask], list[Any], Result]


@dataclass(frozen=True, eq=False)
class Service(Generic[Question, Answer]):
    """A model that answers a batch, giving each question's index and its answer in any order."""

    answer: Callable[[Sequence[Question]], Iterable[tuple[int, Answer]]]
    # The cheapest goes first. One of cost 0 is also served in the midst of another's batch, so that segments finish
    # one by one and not all at the end.
    cost: int = 0

    def ask(self, question: Question) -> Work[Answer]:
        """Put one question and return its answer. Use it with `yield from`."""
        (answer,) = yield [Ask(self, question)]
        return answer  # type: ignore[no-any-return]


def despite_failure(
    answers: Iterable[tuple[int, Answer]], count: int, blank: Answer, failed: Callable[[DragomanError], None]
) -> Iterator[tuple[int, Answer]]:
    """Yield a model's answers to so many questions, and a blank for each that its failure leaves open."""
    left = set(range(count))
    try:
        for index, answer in answers:
            left.remove(index)
            yield index, answer
    except DragomanError as error:
        failed(error)
    yield from ((index, blank) for index in sorted(left))


def together(works: Iterable[Work[Result]]) -> Work[list[Result]]:
    """Run several works side by side, sharing their rounds, and return their results in order."""
    started = dict(enumerate(works))
    results: dict[int, Result] = {}
    answers: dict[int, Any] = dict.fromkeys(started)
    while answers:
        asked: dict[int, list[Ask]] = {}
        for number, given in answers.items():
            try:
                asked[number] = started[number].send(given)
            except StopIteration as finished:
                results[number] = finished.value
        replies = iter((yield [ask for asks in asked.values() for ask in asks]) if asked else ())
        answers = {number: [next(replies) for _ in asks] for number, asks in asked.items()}
    return [results[number] for number in started]


def run(works: Sequence[Work[Result]]) -> Iterator[tuple[int, Result]]:
    """Yield each work's index and result, as each is ready."""
    return _Rounds(works).run()


def result_of(work: Work[Result]) -> Result:
    """Run one work to its end."""
    ((_, result),) = run([work])
    return result


class _Rounds(Generic[Result]):
    """Gathers the works' questions, has each service answer its batch, and resumes the works."""

    def __init__(self, works: Sequence[Work[Result]]) -> None:
        self._works = works
        self._answers: dict[int, list[Any]] = {}
        self._awaited: dict[int, int] = {}
        # For each service, who asks each question: the same one is put to it only once.
        self._waiting: dict[Service[Any, Any], dict[Any, list[tuple[int, int]]]] = defaultdict(
            lambda: defaultdict(list)
        )

    def run(self) -> Iterator[tuple[int, Result]]:
        for number in range(len(self._works)):
            yield from self._resume(number, None)
        while self._waiting:
            yield from self._serve(min(self._waiting, key=lambda service: service.cost))

    def _resume(self, number: int, answers: Any) -> Iterator[tuple[int, Result]]:
        try:
            asks = self._works[number].send(answers)
        except StopIteration as finished:
            yield number, finished.value
            return
        self._answers[number], self._awaited[number] = [None] * len(asks), len(asks)
        for slot, (service, question) in enumerate(asks):
            self._waiting[service][question].append((number, slot))

    def _serve(self, service: Service[Any, Any]) -> Iterator[tuple[int, Result]]:
        waiting = self._waiting.pop(service)
        askers = list(waiting.values())
        last_quick = time.monotonic()
        with closing(answer for answer in service.answer(list(waiting))) as answers:
            for index, answer in answers:
                for number, slot in askers[index]:
                    self._answers[number][slot] = answer
                    self._awaited[number] -= 1
                    if not self._awaited[number]:
                        yield from self._resume(number, self._answers.pop(number))
                while service.cost and (quick := self._quick_one_due(last_quick)):
                    yield from self._serve(quick)
                    last_quick = time.monotonic()

    def _quick_one_due(self, last: float) -> Service[Any, Any] | None:
        enough = 1 if time.monotonic() - last > _SECONDS_BETWEEN_QUICK_BATCHES else _QUICK_BATCH
        due = (service for service, waiting in self._waiting.items() if not service.cost and len(waiting) >= enough)
        return next(due, None)
