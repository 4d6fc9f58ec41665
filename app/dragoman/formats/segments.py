"""From a unit to its segments, and from their translations back to the unit's."""

from collections.abc import Sequence

from dragoman.formats.units import SegmentText, Status, Translation, Unit
from dragoman.text.sentences import Rules, split
from dragoman.text.spans import Span, Spans
from dragoman.text.tagged import Text

_LEAST_FINISHED_FIRST = list(Status)


def cut(unit: Unit, language: str, rules: Rules | None = None) -> list[tuple[Span, Text]]:
    """Return the unit's segments, each with its source as the translator sees it."""
    spans = Spans(unit.source, unit.divisible)
    return [(span, spans.segment(span)) for span in ([spans.whole] if unit.fixed else split(spans, language, rules))]


def joined(unit: Unit, segments: Sequence[tuple[Span, Translation | None]]) -> Translation | None:
    """Join the segments' translations into the unit's, or return None if it has none. The others keep their source."""
    done = {span: translation for span, translation in segments if translation}
    if unit.fixed or not done:
        return next(iter(done.values()), None)
    spans = Spans(unit.source, unit.divisible)
    text = spans.assemble({span: translation.text for span, translation in done.items()})
    sources = {span: spans.segment(span).plain for span, _ in segments} if len(segments) > 1 else {}
    parts = tuple(SegmentText(source, done[at].text.plain if at in done else source) for at, source in sources.items())
    # The unit is as far from finished as its worst segment, and machine-made if any of it is.
    worst = min(done.values(), key=lambda translation: (not translation.origin.is_machine, translation.match or 0))
    statuses = [translation.status if translation else Status.DRAFT for _, translation in segments]
    comments = tuple(comment for translation in done.values() for comment in translation.comments)
    author = next((translation.author for translation in done.values() if translation.author), "")
    status = min(statuses, key=_LEAST_FINISHED_FIRST.index)
    return Translation(text, status, worst.origin, worst.match, comments, author, segments=parts)
