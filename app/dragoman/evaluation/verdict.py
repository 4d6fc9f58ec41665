"""What the figures say, in words that claim no more than they do."""

from collections.abc import Callable, Sequence

from dragoman.evaluation.results import SIGNIFICANCE, SystemScores
from dragoman_messages.message import Message

# The bootstrap is too sure of itself on fewer.
FEWEST_SEGMENTS = 20
_NOTICEABLE = 1.0  # points
_QUICKER = 1.25  # times; timings differ by less from one run to the next

PairedTest = Callable[[int, int], float]  # the p of the difference between two places, by the deciding metric


def verdict(ranking: Sequence[SystemScores], paired_p: PairedTest) -> tuple[Message, int | None]:
    """Return the verdict, and the place of the system to choose if anything speaks for one."""
    metric, estimate = next(iter(ranking[0].estimates.items()))
    size = len(ranking[0].by_segment)
    if size < FEWEST_SEGMENTS:
        return Message("evaluation.too-few-segments", count=size, fewest=FEWEST_SEGMENTS), None
    if len(ranking) == 1:
        figures = {"score": estimate.value, "low": estimate.low, "high": estimate.high}
        return Message("evaluation.one-system", system=ranking[0].system.label, metric=metric.label, **figures), None
    # A model is judged by the better of its two runs, and is no rival to itself.
    names = [scores.system.name for scores in ranking]
    rivals = [place for place, name in enumerate(names) if place and names.index(name) == place]
    winner: int | None = 0
    if tied := [place for place in rivals if paired_p(0, place) >= SIGNIFICANCE]:
        sentences, winner = _tie(ranking, tied)
    elif rivals:
        lead, points = _lead(ranking[0], ranking[rivals[0]])
        code = "evaluation.best-by-little" if lead < _NOTICEABLE else "evaluation.best"
        sentences = [Message(code, system=names[0], points=points, second=names[rivals[0]])]
    else:
        sentences = [Message("evaluation.only-model", system=names[0])]
    for place in rivals:
        if better := _metrics_won(ranking[place], ranking[0]):
            sentences.append(Message("evaluation.better-by", system=names[place], metrics=better))
    runs = {ranking[at].system.adapted: at for at, name in enumerate(names) if name == names[winner or 0]}
    if len(runs) == 2:
        sentences.append(_adaptation(ranking[runs[True]], ranking[runs[False]], paired_p(*runs.values())))
    return Message("evaluation.sentences", sentences=sentences), winner


def _tie(ranking: Sequence[SystemScores], tied: Sequence[int]) -> tuple[list[Message], int | None]:
    """Word a tie between the leader and these places. A clearly quicker system wins it."""
    first, others = ranking[0], [ranking[place].system.name for place in tied]
    points = _lead(first, ranking[tied[-1]])[1]
    code = "evaluation.tie-of-several" if len(tied) > 1 else "evaluation.tie"
    tie = Message(code, system=first.system.name, others=others, points=points, count=len(first.by_segment))
    speeds = {place: ranking[place].system.words_per_second or 0 for place in (0, *tied)}
    quickest = max(speeds, key=speeds.__getitem__)
    if not speeds[0] or speeds[quickest] < _QUICKER * min(speeds.values()):
        return [tie], None
    times = speeds[quickest] / min(speeds.values())
    return [tie, Message("evaluation.quicker", system=ranking[quickest].system.name, times=times)], quickest


def _metrics_won(rival: SystemScores, leader: SystemScores) -> list[Message]:
    return [
        metric.label
        for metric, estimate in rival.estimates.items()
        if estimate.p < SIGNIFICANCE and metric.sign * (estimate.value - leader.estimates[metric].value) > 0
    ]


def _adaptation(adapted: SystemScores, plain: SystemScores, p: float) -> Message:
    lead, points = _lead(adapted, plain)
    if p >= SIGNIFICANCE:
        return Message("evaluation.adaptation-unclear", system=plain.system.name, points=points)
    code = "evaluation.adaptation-helps" if lead > 0 else "evaluation.adaptation-harms"
    return Message(code, system=plain.system.name, points=points)


def _lead(one: SystemScores, other: SystemScores) -> tuple[float, Message]:
    """Return how far one system is ahead by the deciding metric, as a number and in words."""
    metric = next(iter(one.estimates))
    lead = metric.sign * (one.estimates[metric].value - other.estimates[metric].value)
    return lead, Message("evaluation.points", points=abs(lead), metric=metric.label)
