"""Telling a new version of a document from a file that was given in its place by mistake."""

from dragoman.formats.reading import Original
from dragoman.library.database import Library
from dragoman.projects.documents import ProjectDocument, stored_units
from dragoman.projects.intake.versions import EarlierVersion, Matched
from dragoman.projects.review.references import REFERENCE
from dragoman_messages.errors import DragomanError

_LEAST_IN_COMMON = 0.2  # of the shorter version's characters


class NotAVersionError(DragomanError):
    """A file seems to be no version of the document. The user may know better, so each front has a way to insist."""


def refuse_review_file(library: Library, document: ProjectDocument, original: Original) -> None:
    """Refuse a file that was sent out for review, unless the document is one too, as when the job is a review."""
    new, old = (
        any(
            REFERENCE.fullmatch(word)
            for unit in units
            for word in (unit.key.partition(".")[0], *unit.source.spaced().split()[1:2])
        )
        for units in (original.units, stored_units(library, document.id).values())
    )
    if new and not old:
        raise NotAVersionError("projects.is-review-file", document=document.name)


def refuse_other_text(document: ProjectDocument, earlier: EarlierVersion, matched: Matched) -> None:
    """Refuse a translation of the document, and a file that has next to nothing in common with it."""
    sources = {old.columns["source"] for old in earlier.segments}
    targets = {old.target.plain for old in earlier.segments} - sources - {""}
    # A translation may have more sentences than its source, or fewer.
    texts = {text.plain.strip() for row in matched.segments for text in (row.source, row.unit.source)}
    openings = {text[:30] for text in texts - sources}
    if targets and 2 * sum(target[:30] in openings for target in targets) > len(targets):
        raise NotAVersionError("projects.is-translation", document=document.name)
    common = sum(len(each.columns["source"]) for each in matched.carried if each.earlier)
    old_size = sum(len(old.columns["source"]) for old in earlier.segments)
    if common < _LEAST_IN_COMMON * min(old_size, sum(len(row.source.plain) for row in matched.segments)):
        raise NotAVersionError("projects.is-other-document", document=document.name)
