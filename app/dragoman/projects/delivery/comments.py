"""The comments for the client that the delivered files have no place for, as a text file to go with them."""

from collections.abc import Mapping

from dragoman.library.database import Library
from dragoman.projects.delivery.translations import Rendered
from dragoman.projects.numbering import Numbering
from dragoman.projects.project import Project
from dragoman.projects.segments import rows


def comments_file(library: Library, project: Project, files: Mapping[str, Rendered]) -> bytes:
    """Return the file, or nothing if every comment is in its document."""
    numbering, blocks = Numbering(library, project.id), []
    for name, file in files.items():
        for segment in rows(library, list(file.comments_left_out)):
            remarks = file.comments_left_out[segment.id]
            lines = [
                f"{name}, segment {numbering.number_of(segment.id)}",
                f"Source: {segment.source.spaced()}",
                f"Translation: {segment.target.spaced()}",
                *(f"{remark.author or 'Comment'}: {remark.text}" for remark in remarks),
            ]
            blocks.append("\n".join(lines) + "\n")
    return "\n".join(blocks).encode("utf-8-sig") if blocks else b""
