"""Writing TMX 1.4b."""

from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dragoman.formats.saving import free_name, saving
from dragoman.library.database import Library
from dragoman.memory.entries import Context, Entry, LanguagePair, Row, with_policy
from dragoman.memory.readers.tmx_segments import attribute, escaped, segment_markup
from dragoman.memory.store import all_entries, contents
from dragoman.text.storage import unpack_text
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress

_ANY_LANGUAGE = "*all*"


def export_memory(
    library: Library,
    memory_id: int,
    path: Path,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    replace: bool = False,
) -> int:
    """Write a memory as TMX, and return the number of entries. Doubtful alignments get a file of their own."""
    doubtful: list[Entry] = []
    with library.snapshot(), all_entries(library.connection, memory_id) as stored:
        counts = contents(library, memory_id)
        total = sum(counts.values())

        def entries() -> Iterable[Entry]:
            for done, entry in enumerate(stored):
                if done % 2000 == 0:
                    progress(Message("memory.exporting", name=path.name), done, total)
                if entry.is_doubtful:
                    doubtful.append(entry)
                else:
                    yield entry

        _save(entries(), next(iter(counts), (_ANY_LANGUAGE,))[0], path, replace)
    if doubtful:
        _save(doubtful, doubtful[0].source_language, beside := doubtful_path(path), replace=False)
        notify(Message("memory.doubtful-exported", path=beside, count=len(doubtful)))
    return total - len(doubtful)


def doubtful_path(path: Path) -> Path:
    """Return a free name beside a TMX file for its doubtful pairs, which other tools would take for sound."""
    return free_name(path.with_name(f"{path.stem}.doubtful.tmx"))


def export_rows(rows: Iterable[Row], languages: tuple[str, str], path: Path, *, replace: bool = False) -> None:
    """Write as TMX translations that are in no memory, such as one job's. Rows come from `entries.row_of`."""
    _save((Entry(0, *LanguagePair(*languages), *row) for row in rows), languages[0], path, replace)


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
    if fields := with_policy(details.get("fields", ()), entry.policy):
        details["fields"] = fields
    language = _ANY_LANGUAGE if entry.both_ways else entry.source_language
    attributes = details.get("attributes", {}) | {
        "srclang": "" if language == header_language else language,
        "creationdate": entry.created,
        "creationid": entry.created_by,
        "changedate": entry.changed,
        "changeid": entry.changed_by,
    }
    opening = "".join([attribute(name, value) for name, value in attributes.items() if value and "{" not in name])
    annotations, context = _annotations(details, entry.context) if details or entry.packed_context else ("", "")
    source, target = details.get("markup", ("", ""))
    source = source or _segment(entry.plain_source, entry.source_tags)
    target = target or _segment(entry.plain_target, entry.target_tags)
    return (
        f'<tu{opening}>\n{annotations}  <tuv xml:lang="{entry.source_language}">{context}{source}</tuv>\n'
        f'  <tuv xml:lang="{entry.target_language}">{target}</tuv>\n</tu>\n'
    )


def _annotations(details: dict[str, Any], context: Context) -> tuple[str, str]:
    """Return the unit's notes and fields, and its source's neighbours as memoQ writes them."""
    fields = list(details.get("fields", ()))
    if context.key:
        fields.append(("id", context.key))
    lines = [f"  <note>{escaped(note)}</note>\n" for note in details.get("notes", ())]
    lines += [f"  {_field(*field)}\n" for field in fields]
    neighbours = ("x-context-pre", context.before), ("x-context-post", context.after)
    return "".join(lines), "".join(_field(name, _segment(text, "")) for name, text in neighbours if text is not None)


def _segment(plain: str, tags: str) -> str:
    return segment_markup(unpack_text(plain, tags)) if tags else f"<seg>{escaped(plain)}</seg>"


def _field(name: str, value: str) -> str:
    return f"<prop{attribute('type', name or 'x-field')}>{escaped(value)}</prop>"
