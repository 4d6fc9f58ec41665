"""TXLF: Wordfast uses the standard's states, and adds the match value, the engine and the author."""

from xml.sax.saxutils import quoteattr

from dragoman.formats.elements import set_attributes
from dragoman.formats.units import Origin, Status
from dragoman.formats.xliff.dialect import XliffParagraph, is_true, now, positive
from dragoman.formats.xliff.version1 import Version1
from dragoman.text.markup import Element

NAMESPACE = "http://www.gs4tr.org/schema/xliff-ext"
_GS4TR = f"{{{NAMESPACE}}}"


class Wordfast(Version1):
    may_be_indented = False

    def read_states(self, paragraph: XliffParagraph) -> None:
        super().read_states(paragraph)
        paragraph.key = paragraph.element.get("resname", "")
        for segment in paragraph.segments:
            segment.match = None if segment.record is None else positive(segment.record.get(f"{_GS4TR}score"))
            holders = paragraph.element, segment.record
            if any(holder is not None and is_true(holder.get(f"{_GS4TR}locked")) for holder in holders):
                segment.status = Status.LOCKED

    def sign(self, paragraph: XliffParagraph, target: Element) -> None:
        *_, name = filter(None, (segment.signature for segment in paragraph.segments))
        time = now().strftime("%Y%m%dT%H%M%SZ")
        target.set(f"{_GS4TR}seginfo", f'<root username={quoteattr(name)} timestamp="{time}"/>')

    def record(self, paragraph: XliffParagraph) -> None:
        super().record(paragraph)
        for segment, written in paragraph.written_segments():
            if segment.is_edited and segment.target is not None:
                score = str(min(written.match, 100)) if written.origin is Origin.MEMORY and written.match else None
                set_attributes(segment.target, {f"{_GS4TR}score": score, f"{_GS4TR}engine": None})
