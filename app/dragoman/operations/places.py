"""Giving the projects of earlier releases their places, and listing what could be left out of some files."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from dragoman.formats.leaving_out import Omission, omissions_covering
from dragoman.formats.places import NOWHERE, UnitPlace
from dragoman.formats.units import Unit
from dragoman.library.database import Library
from dragoman.operations.context import JobContext
from dragoman.projects.changes import log_change
from dragoman.projects.counting import count_words
from dragoman.projects.documents import list_documents, store_places, stored_units
from dragoman.projects.files import file_bytes
from dragoman.projects.places import unplaced_documents
from dragoman.projects.project import Project
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

_STORED_AT_ONCE = 2000


class OmissionChoice(NamedTuple):
    """Something that some files have, and that a job could leave out."""

    omission: Omission
    words: int  # a text that several cells share counts for the first
    sample: str


def find_places(context: JobContext, project: Project) -> None:
    """Do `store_missing_places` as a job, as it reads whole files."""
    store_missing_places(context.library, project)


def store_missing_places(library: Library, project: Project) -> None:
    """Store the places of the documents that have none, from their originals. Nothing else of them changes."""
    unplaced = unplaced_documents(library, project.id)
    for document in (each for each in list_documents(library, project.id) if each.id in unplaced):
        places = iter(sorted(_places_by_number(library, project, document.id, document.name).items()))
        # The last unit comes last, as it is what shows that the document is done.
        while batch := dict(islice(places, _STORED_AT_ONCE)):
            with library.transaction(background=True):
                store_places(library, document.id, batch)
    if unplaced:
        with library.transaction(background=True):
            log_change(library, project.id, layout=True)


def omission_choices(context: JobContext, paths: Sequence[Path]) -> list[OmissionChoice]:
    """Return what could be left out of these files and folders. A file that cannot be read is passed over."""
    from dragoman.formats.folders import documents_in
    from dragoman.formats.reading import read_file

    words: Counter[Omission] = Counter()
    samples: dict[Omission, str] = {}
    files = [path for path, _ in documents_in(paths)]
    for done, path in enumerate(files):
        context.progress(Message("places.finding"), done, len(files))
        with suppress(DragomanError):
            original = read_file(path)
            for unit in original.units:
                for omission in omissions_covering(unit.place):
                    words[omission] += count_words(unit.source)
                    samples.setdefault(omission, " ".join(unit.source.plain[:200].split()))
            for omission in (each for place in original.other_cells for each in omissions_covering(place)):
                samples.setdefault(omission, "")
    in_order = sorted(
        samples, key=lambda each: (each.what == "style", each.what == "column", each.name, each.columns.start)
    )
    return [OmissionChoice(each, words[each], samples[each]) for each in in_order]


def _places_by_number(library: Library, project: Project, document_id: int, name: str) -> dict[int, UnitPlace]:
    """Find each stored unit in the file. An earlier release may have given it another address, or cut it otherwise."""
    from dragoman.formats.reading import read_stored

    units: list[Unit] = []
    with suppress(DragomanError):
        units = read_stored(name, file_bytes(library, document_id), project.job.target_language).units
    by_address = {(unit.address, unit.source.plain): unit.place for unit in units}
    by_text: dict[str, set[UnitPlace]] = {}
    for unit in units:
        by_text.setdefault(unit.source.plain, set()).add(unit.place)
    certain = {text: places.pop() for text, places in by_text.items() if len(places) == 1}
    return {
        number: by_address.get((unit.address, unit.source.plain)) or certain.get(unit.source.plain, NOWHERE)
        for number, unit in stored_units(library, document_id).items()
    }
