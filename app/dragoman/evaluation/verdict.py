"""What the figures say, in words that claim no more than they do."""

from collections.abc import Callable, Sequence

from dragoman.evaluation.results import SIGNIFICANCE, Standing
from dragoman_messages.message import Message

# The bootstrap is too sure of itself on fewer.
FEWEST_SEGMENTS = 20
_NOTICEABLE = 1.0  # points
_QUICKER = 1.25  # times; timings differ by less from one run to the next

PairedTest = Callable[[int, int], float]  # the p of the difference between two places, by the deciding metric


def verdict(standings: Sequence[Standing], paired_p: PairedTest) -> tuple[Message, int | None]:
    """Return the verdict, and the place of the system to choose if anything speaks for one."""
    metric, estimate = next(iter(standings[0].estimates.items()))
    size = len(standings[0].by_segment)
    if size < FEWEST_SEGMENTS:
        return Message("evaluation.too-few-segments", count=size, fewest=FEWEST_SEGMENTS), None
    if len(standings) == 1:
        figures = {"score": estimate.value, "low": estimate.low, "high": estimate.high}
        return Message("evaluation.one-system", system=standings[0].system.label, metric=metric.label, **figures), None
    # A model is judged by the better of its two runs, and is no rival to itself.
    names = [standing.system.name for standing in standings]
    rivals = [place for place, name in enumerate(names) if place and names.index(name) == place]
    winner: int | None = 0
    if tied := [place for place in rivals if paired_p(0, place) >= SIGNIFICANCE]:
        sentences, winner = _tie(standings, tied)
    elif rivals:
        lead, points = _lead(standings[0], standings[rivals[0]])
        code = "evaluation.best-by-little" if lead < _NOTICEABLE else "evaluation.best"
        sentences = [Message(code, system=names[0], points=points, second=names[rivals[0]])]
    else:
        sentences = [Message("evaluation.only-model", system=names[0])]
    for place in rivals:
        if better := _metrics_won(standings[place], standings[0]):
            sentences.append(Message("evaluation.better-by", system=names[place], metrics=better))
    runs = {standings[at].system.adapted: at for at, name in enumerate(names) if name == names[winner or 0]}
    if len(runs) == 2:
        sentences.append(_adaptation(standings[runs[True]], standings[runs[False]], paired_p(*runs.values())))
    return Message("evaluation.sentences", sentences=sentences), winner


def _tie(standings: Sequence[Standing], tied: Sequence[int]) -> tuple[list[Message], int | None]:
    """Word a tie between the leader and these places. A clearly quicker system wins it."""
    first, others = standings[0], [standings[place].system.name for place in tied]
    points = _lead(first, standings[tied[-1]])[1]
    code = "evaluation.tie-of-several" if len(tied) > 1 else "evaluation.tie"
    tie = Message(code, system=first.system.name, others=others, points=points, count=len(first.by_segment))
    speeds = {place: standings[place].system.words_per_second or 0 for place in (0, *tied)}
    quickest = max(speeds, key=speeds.__getitem__)
    if not speeds[0] or speeds[quickest] < _QUICKER * min(speeds.values()):
        return [tie], None
    times = speeds[quickest] / min(speeds.values())
    return [tie, Message("evaluation.quicker", system=standings[quickest].system.name, times=times)], quickest


def _metrics_won(rival: Standing, leader: Standing) -> list[Message]:
    return [
        metric.label
        for metric, estimate in rival.estimates.items()
        if estimate.p < SIGNIFICANCE and metric.sign * (estimate.value - leader.estimates[metric].value) > 0
    ]


def _adaptation(adapted: Standing, plain: Standing, p: float) -> Message:
    lead, points = _lead(adapted, plain)
    if p >= SIGNIFICANCE:
        return Message("evaluation.adaptation-unclear", system=plain.system.name, points=points)
    code = "evaluation.adaptation-helps" if lead > 0 else "evaluation.adaptation-harms"
    return Message(code, system=plain.system.name, points=points)


def _lead(one: Standing, other: Standing) -> tuple[float, Message]:
    """Return how far one system is ahead by the deciding metric, as a number and in words."""
    metric = next(iter(one.estimates))
    lead = metric.sign * (one.estimates[metric].value - other.estimates[metric].value)
    return lead, Message("evaluation.points", points=abs(lead), metric=metric.label)
