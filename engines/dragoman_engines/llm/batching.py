"""Continuous batching: many replies advance in each step, and a new one starts as soon as another ends."""

import heapq
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field

from dragoman_engines.llm.decoding import Reply
from dragoman_engines.llm.guessing import Odds
from dragoman_engines.llm.llama import MOST_OUTPUTS, MOST_ROWS, Context, Row

# What a step costs however little it holds, in rows: it reads all the weights once.
_STEP_COST_ON_CPU = 8
_STEP_COST_ON_GPU = 100
# An urgent segment waits for one step, so a step on a CPU reads no more of the prompts than this.
_ROWS_ON_CPU = 256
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
    known: list[int]
    clue: int = 0
    guess: list[int] = field(default_factory=list)
    checked: int = 0  # how much of the guess the step takes

    @property
    def writes(self) -> bool:
        return len(self.slot.cached) + len(self.known) == len(self.reply.tokens)


class Batcher:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._slots = [_Slot(number) for number in range(context.sequences)]
        self._plain = context.model.is_recurrent
        self._odds = Odds()

    def run(self, replies: Iterator[Reply]) -> Generator[list[Reply]]:
        """After each step, the replies that it ended. Between steps another run may take over, and take their slots."""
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
        while self._unread(active) < self._rows and len(passed_over) < len(self._slots):
            reply = waiting.popleft() if waiting else next(replies, None)
            if not reply:
                break
            length, donor = self._longest_cached(reply)
            if (
                any(_shared(other.tokens, reply.tokens) >= length + _WORTH_WAITING_FOR for other in active)
                and not self._plain
            ):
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
        if active and (len(active) == len(self._slots) or needed > self._context.capacity):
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
        self._make_room(active)
        turns, room = [], self._rows
        slots = [(slot, slot.reply) for slot in self._slots if slot.reply and slot.reply in active]
        for slot, reply in sorted(slots, key=lambda pair: len(pair[1].tokens) - len(pair[0].cached)):
            if known := reply.tokens[len(slot.cached) :][:room]:
                turns.append(_Turn(slot, reply, known))
                room -= len(known)
        writing = [turn for turn in turns if turn.writes]
        if not self._plain:
            self._guess(writing, MOST_ROWS - self._rows + room)
        rows: list[Row] = []
        first_outputs = {}
        for turn in turns:
            first_outputs[turn.slot] = len(rows) + len(turn.known) - 1
            for position, token in enumerate(turn.known + turn.guess[: turn.checked], len(turn.slot.cached)):
                rows.append(Row(turn.slot.number, position, token, position >= len(turn.reply.tokens) - 1))
        self._context.decode(rows)
        for turn in turns:
            turn.slot.cached += turn.known + turn.guess[: turn.checked]
        for turn in writing:
            self._write(turn, first_outputs[turn.slot])

    def _guess(self, turns: Sequence[_Turn], room: int) -> None:
        """Take the likeliest guessed tokens, for as long as checking one costs less than the steps that it may save."""
        step_cost = _STEP_COST_ON_GPU if self._context.on_gpu else _STEP_COST_ON_CPU
        worthwhile = len(turns) / (len(turns) + step_cost)
        offers = []
        for index, turn in enumerate(turns):
            turn.clue, turn.guess = turn.reply.guesser.guess(turn.reply.tokens)
            del turn.guess[turn.reply.limit - len(turn.reply.tokens) - 1 :]
            if turn.guess:
                offers.append((-self._odds.of(turn.clue), index))
        heapq.heapify(offers)
        outputs = len(turns)
        while offers and outputs < min(MOST_OUTPUTS, len(turns) + room):
            odds, index = heapq.heappop(offers)
            if -odds < worthwhile and (outputs == 1 or outputs % _TILE == 0):
                break
            turn = turns[index]
            turn.checked += 1
            outputs += 1
            if turn.checked < len(turn.guess):
                heapq.heappush(offers, (odds * self._odds.of(turn.clue + turn.checked), index))

    def _write(self, turn: _Turn, row: int) -> None:
        for offset in range(turn.checked + 1):
            token = turn.reply.advance(self._context.logits(row + offset))
            if offset < len(turn.guess):
                self._odds.learn(turn.clue + offset, right=token == turn.guess[offset])
            if turn.reply.over or turn.guess[offset : offset + 1] != [token]:
                break
        if turn.checked:
            self._cut(turn.slot, len(turn.reply.tokens) - 1)

    def _make_room(self, active: Sequence[Reply]) -> None:
        """Empty slots until a step fits: idle ones, then a suspended run's, then our newest. Their replies start again."""
        ours = [slot for slot in self._slots if slot.reply in active]
        others = sorted((slot for slot in self._slots if slot not in ours), key=lambda slot: slot.reply is not None)
        for slot in [*others, *ours[:0:-1]]:
            if sum(len(other.cached) for other in self._slots) + MOST_ROWS <= self._context.capacity:
                return
            self._cut(slot, 0)
            slot.reply = None

    def _longest_cached(self, reply: Reply) -> tuple[int, _Slot]:
        # The last token is always decoded, for its logits.
        start = [] if self._plain else reply.tokens[:-1]
        return max(((_shared(slot.cached, start), slot) for slot in self._slots), key=lambda found: found[0])

    def _unread(self, active: Sequence[Reply]) -> int:
        return sum(
            len(slot.reply.tokens) - len(slot.cached) for slot in self._slots if slot.reply and slot.reply in active
        )

    def _cut(self, slot: _Slot, length: int) -> None:
        if length < len(slot.cached):
            self._context.cut(slot.number, length)
            del slot.cached[length:]

    def _release(self, replies: Sequence[Reply]) -> None:
        for slot in self._slots:
            if slot.reply in replies:
                slot.reply = None

    @property
    def _rows(self) -> int:
        return MOST_ROWS if self._context.on_gpu else _ROWS_ON_CPU


def _shared(one: list[int], other: list[int]) -> int:
    return next(
        (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )


def _likely_length(reply: Reply) -> int:
    return max(len(reply.tokens), reply.prompt_length + (reply.limit - reply.prompt_length) // 4)
