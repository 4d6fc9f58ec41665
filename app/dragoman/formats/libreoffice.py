"""Having LibreOffice lay documents out as PDF, with no macro run and nothing fetched."""

import os
import posixpath
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import psutil

from dragoman.formats.archive import Archive
from dragoman.text.markup import Element, local, parse_xml, serialised
from dragoman_messages.errors import DragomanError

_MOST_SECONDS = 600
_DEEPEST = 3  # documents within documents
_SETTINGS = {
    "Common/Security/Scripting": {
        "DisableMacrosExecution": "true", "MacroSecurityLevel": "3", "BlockUntrustedRefererLinks": "true",
        "DisableActiveContent": "true",
    },
    "Calc/Content/Update": {"Link": "1"},  # never; Writer asks first, and with no window that means no
    # A hidden slide is translated too, and the slides keep their numbers.
    "Common/Filter/PDF/Export": {"ExportHiddenSlides": "true", "ExportBookmarks": "false"},
    "Jobs/Jobs/org.openoffice.Office.Jobs:Job['UpdateCheck']/Arguments": {"AutoCheckEnabled": "false"},
}  # fmt: skip
_XML_PARTS = (".xml", ".rels", ".vml", ".svg")
# A zero byte means UTF-16, in which the words would not be found.
_MAY_LINK = re.compile(rb"href|src|TargetMode|instr|dde-|data-source|connection|\x00")
_LINKING_FIELD = re.compile(r"INCLUDE|DDE|IMPORT|DATABASE|(?<!HYPER)LINK\s", re.IGNORECASE)
_SOURCES_OF_DATA = ("dde-source", "dde-link", "dde-connection-decl", "connection-resource", "data-source")


def find_libreoffice() -> str | None:
    """Return LibreOffice's program, if it is installed."""
    usual = [Path(os.environ.get("PROGRAMFILES", "/"), "LibreOffice/program")] if os.name == "nt" else []
    usual += [Path("/Applications/LibreOffice.app/Contents/MacOS"), *Path("/opt").glob("libreoffice*/program")]
    return shutil.which("soffice") or shutil.which("soffice", path=os.pathsep.join(map(str, usual)))


def as_pdfs(files: Sequence[tuple[str, bytes]], folder: Path, waiting: Callable[[], object]) -> list[bytes]:
    """Lay out Office or OpenDocument files, each given with its extension.

    All that LibreOffice writes goes into `folder`, which the caller erases. `waiting` may raise to stop it.
    """
    if not (program := find_libreoffice()):
        raise DragomanError("pages.no-libreoffice")
    paths = [folder / f"{number}{suffix}" for number, (suffix, _) in enumerate(files)]
    for path, (_, data) in zip(paths, files, strict=True):
        path.write_bytes(without_links(data))
    (folder / "profile" / "user").mkdir(parents=True)
    (folder / "profile" / "user" / "registrymodifications.xcu").write_text(_settings(), encoding="utf-8")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [program, profile, "--headless", "--norestore", "--convert-to", "pdf", "--outdir", str(folder)]
    environment = os.environ | dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(folder))
    quiet, deadline = subprocess.DEVNULL, time.monotonic() + _MOST_SECONDS
    with subprocess.Popen([*command, *paths], stdin=quiet, stdout=quiet, stderr=quiet, env=environment) as running:
        try:
            while running.poll() is None and time.monotonic() < deadline:
                waiting()
                with suppress(subprocess.TimeoutExpired):
                    running.wait(0.1)
        finally:
            if is_late := running.poll() is None:
                end_libreoffice(folder)
                running.kill()
    if is_late:
        raise DragomanError("pages.too-slow", minutes=_MOST_SECONDS // 60)
    if not all(path.with_suffix(".pdf").exists() for path in paths):
        raise DragomanError("pages.not-laid-out")
    return [path.with_suffix(".pdf").read_bytes() for path in paths]


def end_libreoffice(folder: Path) -> None:
    """End the processes whose profile is within this folder. The user's own LibreOffice has another."""
    mark = f"-env:UserInstallation={folder.as_uri()}/"
    for process in psutil.process_iter(["cmdline"]):
        if any(argument.startswith(mark) for argument in process.info["cmdline"] or ()):
            with suppress(psutil.Error):
                process.kill()


def without_links(data: bytes, depth: int = 0) -> bytes:
    """Return a package that refers to nothing outside it. Settings alone leave some versions fetching pictures."""
    archive, changed = Archive(data), dict[str, bytes | None]()
    for name in archive.names:
        if name.lower().endswith(_XML_PARTS):
            if _MAY_LINK.search(part := archive.read(name)):
                try:
                    root = parse_xml(part).getroot()
                except DragomanError:
                    # What cannot be searched for links is left out. Old versions of Excel wrote drawings as HTML.
                    changed[name] = None
                else:
                    if sum([_unlink(each, archive, name) for each in root.iter("{*}*")]):
                        changed[name] = serialised(root)
        elif re.search(r"\.(?:(?:doc|xls|ppt)[xm]|od[tspg])$", name.lower()):
            changed[name] = None
            with suppress(DragomanError):
                changed[name] = without_links(archive.read(name), depth + 1) if depth < _DEEPEST else None
    return archive.repacked(changed) if changed else data


def _unlink(element: Element, archive: Archive, part: str) -> bool:
    """Take from an element whatever would be loaded from outside, and tell whether there was any."""
    name, before = local(element.tag), element.items()
    if name == "Relationship":
        if element.get("TargetMode", "").lower() == "external" and not element.get("Type", "").endswith("/hyperlink"):
            element.set("Target", "")
    elif name == "p":
        # Word splits a field's instruction into runs at any letter.
        pieces = list(element.iter("{*}instrText"))
        if _LINKING_FIELD.search("".join(piece.text or "" for piece in pieces)):
            for piece in pieces:
                piece.text = ""
            return True
    elif name in _SOURCES_OF_DATA:
        element.attrib.clear()
    elif name != "a":
        for key, value in element.items():
            if local(key) == "instr" and _LINKING_FIELD.search(str(value)):
                element.set(key, "")
            elif local(key) in ("href", "src") and not _is_within(str(value), archive, part):
                del element.attrib[key]
    return before != element.items()


def _is_within(address: str, archive: Archive, part: str) -> bool:
    if address.startswith(("#", "data:")):
        return True
    path = posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(address)))
    return ":" not in address and (path in archive or f"{path}/content.xml" in archive)


def _settings() -> str:
    items = (
        f'<item oor:path="/org.openoffice.Office.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, values in _SETTINGS.items()
        for name, value in values.items()
    )
    return (
        f'<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">{"".join(items)}</oor:items>'
    )
