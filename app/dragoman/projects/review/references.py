"""What a segment goes out under: its id, and check codes of the source and the target that were sent.

So a file needs no particular name or order to be read back, and what its reader left alone never undoes an edit.
"""

import re
from typing import NamedTuple

from dragoman.projects.project import Project
from dragoman.projects.segments import SHOWN_TAG, Row, digest
from dragoman.text.markup import xml_safe
from dragoman.text.tagged import Text

REFERENCE = re.compile(r"(\d{1,15})-([0-9a-f]{4})([0-9a-f]{8})")

_JOINER = "\u2060"  # invisible; after its first character, text that looks like a tag no longer does


class SegmentReference(NamedTuple):
    known_as: int  # the id that the segment keeps through new versions of its document
    source_code: str
    target_code: str

    def __str__(self) -> str:
        return f"{self.known_as}-{self.source_code}{self.target_code}"


def references_in(text: str) -> list[SegmentReference]:
    return [SegmentReference(int(number), *codes) for number, *codes in REFERENCE.findall(text)]


def source_code(project: Project, source: Text) -> str:
    return f"{digest(source, project.uid) & 0xFFFF:04x}"


def target_code(cell: str) -> str:
    return f"{digest(Text(cell)) & 0xFFFFFFFF:08x}"


def cell_text(text: Text) -> str:
    """Return a text as a table's cell holds it."""
    parts = (
        SHOWN_TAG.sub(lambda found: f"<{_JOINER}{found[0][1:]}", part) if isinstance(part, str) else str(part)
        for part in text.parts()
    )
    return re.sub(r"\r\n?", "\n", xml_safe("".join(parts))).strip()


def parse_cell(cell: str, segment: Row) -> Text:
    """Return the text that a cell stands for, with the segment's tags."""
    parts = segment.parse(cell).parts()
    return Text.of(part.replace(f"<{_JOINER}", "<") if isinstance(part, str) else part for part in parts)


def without_spaces(text: str) -> str:
    """Return a text without white space, for comparing, as editors change spaces and line ends unasked."""
    return "".join(text.replace(_JOINER, "").split())
