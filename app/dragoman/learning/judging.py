"""Whether a model has got better, judged on pairs that it was not trained on."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sacrebleu import corpus_chrf, sentence_chrf

from dragoman.learning.presenting import Lesson
from dragoman.learning.report import BeforeAndAfter
from dragoman_engines.nmt.engine import NmtEngine
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress

_AT_ONCE = 32
_BEAM = 2
_EXAMPLES = 5
_LONGEST_EXAMPLE = 160


class HeldBackResult(NamedTuple):
    """How a model did on the sentences that were held back."""

    drafts: list[str]
    chrf: float


def tried(engine: NmtEngine, lessons: Sequence[Lesson], progress: Progress, seconds: float = 1e9) -> HeldBackResult:
    """Translate the lessons, or as many of the first as there is time for."""
    drafts: dict[int, str] = {}
    deadline = time.monotonic() + seconds
    while len(drafts) < len(lessons) and (not drafts or time.monotonic() < deadline):
        start = len(drafts)
        requests = [lesson.request for lesson in lessons[start : start + _AT_ONCE]]
        for at, (best, *_) in engine.translate([replace(request, prefix="", beam=_BEAM) for request in requests]):
            drafts[start + at] = lessons[start + at].stand_ins.restore(best.text)
            progress(Message("learning.judging"), len(drafts), len(lessons))
    texts, references = [drafts[at] for at in range(len(drafts))], [lesson.sentence.target for lesson in lessons]
    return HeldBackResult(texts, corpus_chrf(texts, [references[: len(texts)]]).score)


def examples_of(lessons: Sequence[Lesson], before: HeldBackResult, after: HeldBackResult) -> list[BeforeAndAfter]:
    """Return some drafts that changed, evenly from the greatest gain to the greatest loss, so that they are fair."""
    rows = zip(lessons, before.drafts, after.drafts, strict=False)
    changed = [BeforeAndAfter(source, old, new, target) for ((source, target), *_), old, new in rows if old != new]
    shown = [each for each in changed if len(each.source) <= _LONGEST_EXAMPLE] or changed
    shown.sort(
        key=lambda one: sentence_chrf(one.before, [one.memory]).score - sentence_chrf(one.after, [one.memory]).score
    )
    return [
        shown[at] for at in sorted({len(shown) * (2 * n + 1) // (2 * _EXAMPLES) for n in range(_EXAMPLES) if shown})
    ]
