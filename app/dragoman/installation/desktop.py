"""Dragoman's place on a Linux desktop, for one user: a menu entry, its icon, its kinds of file, and the command."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from xml.sax.saxutils import quoteattr

from platformdirs import site_data_dir, user_data_path

from dragoman.formats.table import all_formats
from dragoman.installation import kit
from dragoman.projects.intake.file_kinds import USES
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify

ICON = Path(__file__).parents[1] / "gui/images/dragoman.svg"
_ENTRY = "dragoman.desktop"


def suffixes() -> list[str]:
    """Return the suffix of every kind of file that the window opens."""
    return sorted({*(suffix for row in all_formats() for suffix in row.extensions), *USES, kit.SUFFIX})


def install(notify: Notify) -> None:
    """Add Dragoman to the desktop. It becomes the default only for the kinds of file that had none."""
    entry, icon, own_types = _places()
    known = _system_types()
    types = {suffix: known.get(suffix, f"application/x-dragoman-{suffix[1:]}") for suffix in suffixes()}
    defaults = {kind: _default_for(kind) for kind in types.values()}
    contents = {
        entry: _desktop_entry(defaults),
        icon: ICON.read_text(encoding="utf-8"),
        own_types: _type_definitions({suffix: kind for suffix, kind in types.items() if suffix not in known}),
    }
    for path, text in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    _refresh()
    # Where nobody has chosen a default, a user's own entry outranks the system's.
    for kind, earlier in defaults.items():
        if earlier and _default_for(kind) != earlier:
            _tool("xdg-mime", "default", earlier, kind)
    if (link := _link()).exists() and not link.is_symlink():
        if not link.samefile(_command()):
            notify(Message("installation.link-taken", link=link, command=_command()))
    else:
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(_command())


def uninstall() -> None:
    for path in _places():
        path.unlink(missing_ok=True)
    if _link().is_symlink() and _link().resolve() == _command().resolve():
        _link().unlink()
    _refresh()


def _places() -> tuple[Path, Path, Path]:
    if sys.platform != "linux":
        raise DragomanError("installation.linux-only")
    data = user_data_path()
    icon = data / "icons/hicolor/scalable/apps" / ICON.name
    return data / "applications" / _ENTRY, icon, data / "mime/packages/dragoman.xml"


def _command() -> Path:
    """Return the desktop build's launcher, or the script that pip wrote."""
    launcher = Path(sys.executable).parent.parent.parent / "dragoman"
    places = (Path(sysconfig.get_path("scripts", scheme), "dragoman") for scheme in ("posix_prefix", "posix_user"))
    return next((path for path in (launcher, *places) if path.is_file()), Path(sys.argv[0]).absolute())


def _link() -> Path:
    return Path.home() / ".local/bin/dragoman"


def _desktop_entry(types: Iterable[str]) -> str:
    # The standard escapes twice: for the quoted argument, and then for the file.
    command = re.sub(r'["`$\\]', r"\\\g<0>", str(_command())).replace("\\", "\\\\").replace("%", "%%")
    return f"""\
[Desktop Entry]
Type=Application
Name=Dragoman
GenericName=Translator's workbench
Comment=Translate documents with memories, glossaries and local models
Exec="{command}" %F
Icon=dragoman
Categories=Office;
Keywords=translation;CAT;memory;glossary;XLIFF;
StartupWMClass=Dragoman
MimeType={";".join(types)};
"""


def _system_types() -> dict[str, str]:
    folders = site_data_dir(multipath=True).split(":")
    lists = [path.read_text(encoding="utf-8") for folder in folders if (path := Path(folder, "mime/globs2")).is_file()]
    globs = re.findall(r"^\d+:([^:]+):\*(\.\w+)$", "".join(lists), re.MULTILINE)
    return {suffix: kind for kind, suffix in reversed(globs)}


def _type_definitions(types: dict[str, str]) -> str:
    lines = (
        f"<mime-type type={quoteattr(kind)}><comment>{suffix[1:].upper()} file</comment>"
        f'<icon name="dragoman"/><glob pattern="*{suffix}"/></mime-type>\n'
        for suffix, kind in types.items()
    )
    root = '<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">'
    return f'<?xml version="1.0"?>\n{root}\n{"".join(lines)}</mime-info>\n'


def _default_for(kind: str) -> str:
    return _tool("xdg-mime", "query", "default", kind)


def _refresh() -> None:
    _tool("update-mime-database", str(user_data_path() / "mime"))
    _tool("update-desktop-database", str(user_data_path() / "applications"))


def _tool(name: str, *arguments: str) -> str:
    """Run one of the desktop's programs, and return its output. A desktop that lacks it does without its cache."""
    if not shutil.which(name):
        return ""
    return subprocess.run([name, *arguments], capture_output=True, errors="replace", check=False).stdout.strip()
