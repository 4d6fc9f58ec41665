"""Writing TMX 1.4b."""

from collections.abc import Iterable
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from dragoman.formats.saving import saving
from dragoman.library.database import Library
from dragoman.memory.entries import SELECT_ENTRIES, Entry, Pair, Row
from dragoman.memory.readers.tmx_segments import attribute, escaped, segment_markup
from dragoman.memory.store import contents
from dragoman_models.progress import Progress, no_progress

_ANY_LANGUAGE = "*all*"


def export_memory(
    library: Library, memory_id: int, path: Path, progress: Progress = no_progress, *, replace: bool = False
) -> int:
    """Gives the number of entries."""
    query = f"{SELECT_ENTRIES} AND p.memory_id = ? ORDER BY p.id, c.position, e.id"
    with library.snapshot(), closing(library.connection.execute(query, (memory_id,))) as rows:
        counts = contents(library, memory_id)
        total = sum(counts.values())

        def entries() -> Iterable[Entry]:
            for done, row in enumerate(rows):
                if done % 2000 == 0:
                    progress(f"Exporting {path.name}", done, total)
                yield Entry._make(row)

        _save(entries(), next(iter(counts), (_ANY_LANGUAGE,))[0], path, replace)
    return total


def export_rows(rows: Iterable[Row], languages: tuple[str, str], path: Path, *, replace: bool = False) -> None:
    """A TMX file of translations that are in no memory, such as one job's. Rows come from `entries.row_of`."""
    _save((Entry(0, *Pair(*languages), *row) for row in rows), languages[0], path, replace)


def _save(entries: Iterable[Entry], source_language: str, path: Path, replace: bool) -> None:
    with saving(path, replace=replace) as file:
        file.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
            f'<header creationtool="Dragoman" creationtoolversion="{version("dragoman")}" segtype="sentence" '
            f'o-tmf="Dragoman" adminlang="en" srclang="{source_language}" datatype="unknown"/>\n<body>\n'.encode()
        )
        file.writelines(_unit(entry, source_language).encode() for entry in entries)
        file.write(b"</body>\n</tmx>\n")


def _unit(entry: Entry, header_language: str) -> str:
    details = entry.details
    language = _ANY_LANGUAGE if entry.both_ways else entry.source_language
    attributes = {name: value for name, value in details.get("attributes", {}).items() if "{" not in name} | {
        "srclang": "" if language == header_language else language,
        "creationdate": entry.created,
        "creationid": entry.created_by,
        "changedate": entry.changed,
        "changeid": entry.changed_by,
    }
    before, after, key = entry.context
    annotations = [f"  <note>{escaped(note)}</note>\n" for note in details.get("notes", ())]
    annotations += [f"  {_field(*field)}\n" for field in [*details.get("fields", ()), *([("id", key)] if key else [])]]
    # Neighbours go as memoQ writes them.
    neighbours = {"x-context-pre": before, "x-context-post": after}.items()
    context = "".join(_field(name, f"<seg>{escaped(text)}</seg>") for name, text in neighbours if text is not None)
    source, target = details.get("markup", ("", ""))
    return (
        f"<tu{''.join(attribute(*each) for each in attributes.items())}>\n{''.join(annotations)}"
        f'  <tuv xml:lang="{entry.source_language}">{context}{source or segment_markup(entry.source)}</tuv>\n'
        f'  <tuv xml:lang="{entry.target_language}">{target or segment_markup(entry.target)}</tuv>\n</tu>\n'
    )


def _field(name: str, value: str) -> str:
    return f"<prop{attribute('type', name or 'x-field')}>{escaped(value)}</prop>"
