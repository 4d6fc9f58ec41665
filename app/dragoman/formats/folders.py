"""The documents among some files and folders."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from dragoman.formats.table import format_plug_ins, is_document_name
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, no_notice

_NAMES_SHOWN = 5


def documents_in(
    paths: Iterable[Path], notify: Notify = no_notice, output: Path | None = None
) -> Iterator[tuple[Path, Path | None]]:
    """Yield each file with the given folder that it was found in, if any. The output folder is not searched."""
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
        files = [path for path in visible if is_document_name(path.name)]
        others = [path.relative_to(named) for path in visible if not is_document_name(path.name)]
        if others:
            for failure in format_plug_ins().failures:
                notify(failure)
        if not files:
            raise DragomanError(Message("formats.empty-folder").about(named))
        if others:
            more = len(others) - _NAMES_SHOWN
            code = "formats.passed-over-many" if more > 0 else "formats.passed-over"
            notify(Message(code, names=others[:_NAMES_SHOWN], more=more).about(named))
        yield from ((path, named) for path in files)
