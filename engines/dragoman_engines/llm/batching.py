"""Continuous batching: many replies advance in each step, and a new one starts as soon as another ends."""

import heapq
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from dragoman_engines.llm.decoding import GuessAccuracy, Reply
from dragoman_engines.llm.llama import MOST_OUTPUTS, MOST_ROWS, BatchRow, LlamaContext


class _Pace(NamedTuple):
    reading: int  # rows in a step, of which an urgent segment waits for one
    writing: int
    step_cost: int  # what a step costs however little it holds, in rows: it goes through all the weights once


# From 64 rows on, a CPU attends by blocks, and a block of many replies has to go through the whole cache.
_ON_CPU = _Pace(256, 56, 8)
_ON_GPU = _Pace(MOST_ROWS, MOST_OUTPUTS, 100)
_TILE = 8  # CPU kernels take as long for one row more than a multiple of this as for eight more
_WORTH_WAITING_FOR = 12  # tokens of a prompt that another reply is about to put in the cache


@dataclass(eq=False)
class _Slot:
    number: int
    cached: list[int] = field(default_factory=list)  # outlives the reply, for a later prompt that begins alike
    reply: Reply | None = None


@dataclass
class _Turn:
    """One reply's part in a step."""

    slot: _Slot
    reply: Reply
    clue: int = 0  # how many of the reply's last tokens were found before the guess
    guess: list[int] = field(default_factory=list)
    checked: int = 0  # how much of the guess the step takes

    def take(self, tokens: list[int], wants_logits: bool) -> list[BatchRow]:
        start = len(self.slot.cached)
        self.slot.cached += tokens
        return [
            BatchRow(self.slot.number, position, token, wants_logits) for position, token in enumerate(tokens, start)
        ]


class Batcher:
    def __init__(self, context: LlamaContext) -> None:
        self._context = context
        self._slots = [_Slot(number) for number in range(context.sequences)]
        self._is_recurrent = context.model.is_recurrent
        self._pace = _ON_GPU if context.on_gpu else _ON_CPU
        self._accuracy = GuessAccuracy()

    def run(self, replies: Iterator[Reply]) -> Generator[list[Reply]]:
        """Yield the replies that each step ends. Between steps another run may take over, and take their slots."""
        active: list[Reply] = []
        waiting: deque[Reply] = deque()
        try:
            while True:
                placed = {slot.reply for slot in self._slots}
                waiting.extendleft(reply for reply in active if reply not in placed)
                active = [reply for reply in active if reply in placed]
                self._admit(active, waiting, replies)
                if not active:
                    return
                self._step(active)
                ended = [reply for reply in active if reply.over]
                self._release(ended)
                active = [reply for reply in active if not reply.over]
                yield ended
        finally:
            self._release(active)

    def _admit(self, active: list[Reply], waiting: deque[Reply], replies: Iterator[Reply]) -> None:
        passed_over: list[Reply] = []
        while len(active) + len(passed_over) < len(self._slots):
            reply = waiting.popleft() if waiting else next(replies, None)
            if not reply:
                break
            length, donor = self._longest_cached(reply)
            shared = (_shared(other.tokens, reply.tokens) for other in active)
            if not self._is_recurrent and any(count >= length + _WORTH_WAITING_FOR for count in shared):
                passed_over.append(reply)
            elif self._place(reply, length, donor, active):
                active.append(reply)
            else:
                passed_over.append(reply)
                break
        waiting.extendleft(reversed(passed_over))

    def _place(self, reply: Reply, length: int, donor: _Slot, active: Sequence[Reply]) -> bool:
        """Give the reply a slot that holds what is already known of its prompt, if there is room."""
        needed = _likely_length(reply) + sum(map(_likely_length, active))
        if active and needed + MOST_ROWS > self._context.capacity:
            return False
        if length and not donor.reply:
            slot = donor
        else:
            # The slot that has lain idle longest, or else one of a suspended run.
            others = [slot for slot in self._slots if slot.reply not in active]
            slot = min(others, key=lambda slot: slot.reply is not None)
        if slot is donor or not length:
            self._cut(slot, length)
        else:
            self._cut(slot, 0)
            self._context.share(donor.number, slot.number, length)
            slot.cached = reply.tokens[:length]
        slot.reply = reply
        self._slots.remove(slot)
        self._slots.append(slot)
        return True

    def _step(self, active: Sequence[Reply]) -> None:
        """Read prompts or write replies, never both: mixed, attention on a CPU takes twice the time."""
        self._make_room(active)
        turns = [_Turn(slot, slot.reply) for slot in self._slots if slot.reply and slot.reply in active]
        rows: list[BatchRow] = []
        for turn in turns:
            rows += turn.take(turn.reply.tokens[len(turn.slot.cached) : -1][: self._pace.reading - len(rows)], False)
        if rows:
            self._context.decode(rows)
            return
        if not self._is_recurrent:
            self._guess(turns)
        taken = [turn.take([turn.reply.tokens[-1], *turn.guess[: turn.checked]], True) for turn in turns]
        self._context.decode([row for rows in taken for row in rows])
        for turn, first_row in zip(turns, accumulate(map(len, taken), initial=0), strict=False):
            self._write(turn, first_row)

    def _guess(self, turns: Sequence[_Turn]) -> None:
        """Take the likeliest guessed tokens, for as long as checking one costs less than the steps that it may save."""
        worthwhile = len(turns) / (len(turns) + self._pace.step_cost)
        offers = []
        for index, turn in enumerate(turns):
            turn.clue, turn.guess = turn.reply.guesser.guess(turn.reply.tokens)
            del turn.guess[turn.reply.limit - len(turn.reply.tokens) - 1 :]
            if turn.guess:
                offers.append((-self._accuracy.of(turn.clue), index))
        heapq.heapify(offers)
        outputs = len(turns)
        while offers and outputs < self._pace.writing:
            odds, index = heapq.heappop(offers)
            if -odds < worthwhile and (outputs == 1 or outputs % _TILE == 0):
                break
            turn = turns[index]
            turn.checked += 1
            outputs += 1
            if turn.checked < len(turn.guess):
                heapq.heappush(offers, (odds * self._accuracy.of(turn.clue + turn.checked), index))

    def _write(self, turn: _Turn, row: int) -> None:
        for offset in range(turn.checked + 1):
            token = turn.reply.advance(self._context.logits(row + offset))
            if offset < len(turn.guess):
                self._accuracy.learn(turn.clue + offset, right=token == turn.guess[offset])
            if turn.reply.over or turn.guess[offset : offset + 1] != [token]:
                break
        if turn.checked:
            self._cut(turn.slot, len(turn.reply.tokens) - 1)

    def _make_room(self, active: Sequence[Reply]) -> None:
        """Empty slots until a step fits: idle ones, a suspended run's, our newest. Their replies are read again."""
        ours = [slot for slot in self._slots if slot.reply in active]
        others = sorted((slot for slot in self._slots if slot not in ours), key=lambda slot: slot.reply is not None)
        for slot in [*others, *ours[:0:-1]]:
            if sum(len(other.cached) for other in self._slots) + MOST_ROWS <= self._context.capacity:
                return
            self._cut(slot, 0)
            slot.reply = None

    def _longest_cached(self, reply: Reply) -> tuple[int, _Slot]:
        # The last token is always decoded, for its logits.
        start = [] if self._is_recurrent else reply.tokens[:-1]
        return max(((_shared(slot.cached, start), slot) for slot in self._slots), key=lambda found: found[0])

    def _cut(self, slot: _Slot, length: int) -> None:
        if length < len(slot.cached):
            self._context.cut(slot.number, length)
            del slot.cached[length:]

    def _release(self, replies: Sequence[Reply]) -> None:
        for slot in self._slots:
            if slot.reply in replies:
                slot.reply = None


def _shared(one: list[int], other: list[int]) -> int:
    differing = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _likely_length(reply: Reply) -> int:
    return max(len(reply.tokens), reply.prompt_length + (reply.limit - reply.prompt_length) // 4)
