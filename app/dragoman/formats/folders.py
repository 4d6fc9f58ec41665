"""The documents among some files and folders."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from dragoman.formats.table import FORMATS
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Notify, no_notice

_NAMES_SHOWN = 5


def documents_in(
    paths: Iterable[Path], notify: Notify = no_notice, output: Path | None = None
) -> Iterator[tuple[Path, Path | None]]:
    """Each file, with the named folder that it was found in, if any. An output folder inside one is not searched."""
    extensions = {extension for row in FORMATS for extension in row.extensions}
    for named in paths:
        if not named.is_dir():
            yield named, None
            continue
        inner_output = output.resolve() if output and named.resolve() in output.resolve().parents else None
        visible = [
            path
            for path in sorted(named.rglob("*"))
            if path.is_file() and not any(part.startswith((".", "~$")) for part in path.relative_to(named).parts)
            if inner_output not in path.resolve().parents
        ]
        if not (files := [path for path in visible if path.suffix.lower() in extensions]):
            raise DragomanError(f"{named}: it holds no file that can be translated")
        if others := [str(path.relative_to(named)) for path in visible if path.suffix.lower() not in extensions]:
            more = f" and {len(others) - _NAMES_SHOWN} more" if len(others) > _NAMES_SHOWN else ""
            notify(f"{named}: passed over {', '.join(others[:_NAMES_SHOWN])}{more}")
        yield from ((path, named) for path in files)
