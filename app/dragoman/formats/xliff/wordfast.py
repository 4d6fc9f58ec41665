"""TXLF: Wordfast uses the standard's states, and adds the match value and the engine."""

from dragoman.formats.units import Origin
from dragoman.formats.xliff.dialect import Paragraph, positive
from dragoman.formats.xliff.version1 import Version1
from dragoman.formats.xliff.xml_file import set_attributes

NAMESPACE = "http://www.gs4tr.org/schema/xliff-ext"
_GS4TR = f"{{{NAMESPACE}}}"


class Wordfast(Version1):
    may_be_indented = False

    def read_states(self, paragraph: Paragraph) -> None:
        super().read_states(paragraph)
        paragraph.key = paragraph.element.get("resname", "")
        for segment in paragraph.segments:
            segment.match = None if segment.record is None else positive(segment.record.get(f"{_GS4TR}score"))

    def record(self, paragraph: Paragraph) -> None:
        super().record(paragraph)
        for segment in paragraph.segments:
            if (written := segment.written) and segment.is_edited and segment.target is not None:
                score = str(min(written.match, 100)) if written.origin is Origin.MEMORY and written.match else None
                set_attributes(segment.target, {f"{_GS4TR}score": score, f"{_GS4TR}engine": None})
