"""What the figures say, in words that claim no more than they do."""

from collections.abc import Callable, Sequence

from dragoman.evaluation.results import SIGNIFICANCE, Standing

# The bootstrap is too sure of itself on fewer.
FEWEST_SEGMENTS = 20
_NOTICEABLE = 1.0  # points
_QUICKER = 1.25  # times; timings differ by less from one run to the next

PairedTest = Callable[[int, int], float]  # the p of the difference between two places, by the deciding metric


def verdict(standings: Sequence[Standing], paired_p: PairedTest) -> tuple[str, int | None]:
    """The words, and the place of the system to choose, where anything speaks for one."""
    metric, estimate = next(iter(standings[0].estimates.items()))
    size = len(standings[0].by_segment)
    if size < FEWEST_SEGMENTS:
        return f"There are too few segments to call anything: {size}, where it takes {FEWEST_SEGMENTS}.", None
    if len(standings) == 1:
        span = f"on other text of this kind, expect {estimate.low:.1f} to {estimate.high:.1f}"
        return f"{standings[0].system.label} scores {estimate.value:.1f} {metric.label}; {span}.", None
    # A model is judged by the better of its two runs, and is no rival to itself.
    names = [standing.system.name for standing in standings]
    rivals = [place for place, name in enumerate(names) if place and names.index(name) == place]
    level = [place for place in rivals if paired_p(0, place) >= SIGNIFICANCE]
    winner: int | None = 0
    if level:
        words, winner = _level(standings, level)
    else:
        words = _clear(standings, rivals[0]) if rivals else f"{names[0]} is the only model that was compared."
    sentences = [words, *(_merits(standings[0], standings[place]) for place in rivals)]
    runs = {standings[at].system.adapted: at for at, name in enumerate(names) if name == names[winner or 0]}
    if len(runs) == 2:
        sentences.append(_adaptation(standings[runs[True]], standings[runs[False]], paired_p(*runs.values())))
    return " ".join(filter(None, sentences)), winner


def _clear(standings: Sequence[Standing], second: int) -> str:
    lead, points = _lead(standings[0], standings[second])
    words = f"{standings[0].system.name} is the best: {points} ahead of {standings[second].system.name}"
    return f"{words}, which is more than chance{', though too little to notice' * (lead < _NOTICEABLE)}."


def _level(standings: Sequence[Standing], level: Sequence[int]) -> tuple[str, int | None]:
    first, others = standings[0], " and ".join(standings[place].system.name for place in level)
    size, points = len(first.by_segment), _lead(first, standings[level[-1]])[1]
    words = (
        f"The difference between {first.system.name} and {others} is too small to call: "
        f"{'up to ' * (len(level) > 1)}{points} on {size:,} segments may be chance."
    )
    speeds = {place: standings[place].system.words_per_second or 0 for place in (0, *level)}
    quickest = max(speeds, key=speeds.__getitem__)
    words += " More segments may tell them apart."
    if not speeds[0] or speeds[quickest] < _QUICKER * min(speeds.values()):
        return words, None
    times = speeds[quickest] / min(speeds.values())
    return f"{words} {standings[quickest].system.name} is {times:.1f} times as fast, which speaks for it.", quickest


def _merits(leader: Standing, rival: Standing) -> str:
    better = [
        metric.label
        for metric, estimate in rival.estimates.items()
        if estimate.p < SIGNIFICANCE and metric.sign * (estimate.value - leader.estimates[metric].value) > 0
    ]
    return f"{rival.system.name} does better by {' and '.join(better)}." if better else ""


def _adaptation(adapted: Standing, plain: Standing, p: float) -> str:
    lead, points = _lead(adapted, plain)
    if p >= SIGNIFICANCE:
        return f"What adaptation does for {plain.system.name} is too small to call ({points})."
    return f"Adaptation makes {plain.system.name} {points} {'better' if lead > 0 else 'worse'}."


def _lead(one: Standing, other: Standing) -> tuple[float, str]:
    metric = next(iter(one.estimates))
    lead = metric.sign * (one.estimates[metric].value - other.estimates[metric].value)
    return lead, f"{abs(lead):.1f} {metric.label} points"
