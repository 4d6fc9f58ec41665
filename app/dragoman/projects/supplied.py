"""What a bilingual file supplied to a project: its own targets, their statuses and its length limits."""

from dragoman.formats.reading import Original
from dragoman.formats.units import Status, Unit
from dragoman.library.database import Library
from dragoman.projects.segments import digest
from dragoman.text.tagged import Text


def supplies_as_stored(library: Library, document_id: int, original: Original) -> bool:
    """False where this release finds more in the file than the one that stored it: a stale tag, an outdated target.

    Segments that a person has worked on are theirs, so only their limits are compared.
    """
    if not original.bilingual:
        return True
    units = {unit.address: unit for unit in original.units if unit.fixed}
    found = library.connection.execute(
        "SELECT address, max_length, touched, revision, digest, status FROM segments AS s "
        "CROSS JOIN units AS u ON u.document_id = s.document_id AND u.number = s.unit WHERE s.document_id = ?",
        (document_id,),
    )
    for address, max_length, touched, revision, stored_digest, status in found.fetchall():
        if unit := units.get(address):
            stored = (stored_digest, status) if touched else None
            if max_length != unit.max_length or (not (touched and revision) and stored != _supplied(unit)):
                return False
    return True


def _supplied(unit: Unit) -> tuple[int, Status] | None:
    """The digest and the status that a project takes from the unit. None if it is open to be drafted."""
    target = digest(unit.target or Text())
    if not target and unit.status is not Status.LOCKED:
        return None
    return target, Status.DRAFT if unit.status is Status.NEW else unit.status
