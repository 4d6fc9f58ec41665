"""The form that the build takes on each system: how it is started, and what a user downloads."""

import plistlib
import shutil
import sys
import tarfile
from pathlib import Path

from bundling.runtime import PROJECT, PYTHON
from bundling.tools import call
from dragoman.installation.desktop import ICON, suffixes

_HERE = Path(__file__).parent


class Linux:
    """A folder, in an archive. `dragoman desktop install` puts it in the menu."""

    folder_name, contents, command = "Dragoman", Path(), Path("dragoman")

    def add_launchers(self, folder: Path) -> None:
        upwards = "../" * len(self.command.parent.parts)
        python = f"{upwards}{(self.contents / 'python' / PYTHON).as_posix()}"
        (launcher := folder / self.command).parent.mkdir(parents=True, exist_ok=True)
        launcher.write_text(f'#!/bin/sh\nexec "$(dirname "$(readlink -f "$0")")/{python}" -m dragoman "$@"\n')
        launcher.chmod(0o755)

    def pack(self, folder: Path, name: str) -> Path:
        def unowned(member: tarfile.TarInfo) -> tarfile.TarInfo:
            member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
            return member

        with tarfile.open(path := folder.with_name(f"{name}.tar.gz"), "w:gz", compresslevel=4) as archive:
            archive.add(folder, folder.name, filter=unowned)
        return path


class MacOS(Linux):
    """An application, in a disk image."""

    folder_name, contents, command = "Dragoman.app", Path("Contents/Resources"), Path("Contents/MacOS/dragoman")

    def add_launchers(self, folder: Path) -> None:
        super().add_launchers(folder)
        _draw_icon(folder / self.contents / "dragoman.icns", 512)
        documents = {
            "CFBundleTypeName": "File to translate",
            "CFBundleTypeExtensions": [suffix[1:] for suffix in suffixes()],
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Alternate",
        }
        description = {
            "CFBundleName": "Dragoman",
            "CFBundleIdentifier": "app.dragoman.workbench",
            "CFBundlePackageType": "APPL",
            "CFBundleShortVersionString": PROJECT["version"],
            "CFBundleExecutable": self.command.name,
            "CFBundleIconFile": "dragoman.icns",
            "CFBundleDocumentTypes": [documents],
            "NSHighResolutionCapable": True,
        }
        (folder / "Contents/Info.plist").write_bytes(plistlib.dumps(description))

    def pack(self, folder: Path, name: str) -> Path:
        path = folder.with_name(f"{name}.dmg")
        call("hdiutil", "create", "-ov", "-format", "UDZO", "-volname", "Dragoman", "-srcfolder", folder, path)
        return path


class Windows:
    """A folder, in an installer that needs no administrator."""

    folder_name, contents, command = "Dragoman", Path(), Path("dragoman.cmd")

    def add_launchers(self, folder: Path) -> None:
        (folder / self.command).write_bytes(b'@"%~dp0python\\python.exe" -m dragoman %*\r\n')
        _draw_icon(folder / "dragoman.ico", 256)

    def pack(self, folder: Path, name: str) -> Path:
        if not shutil.which("iscc"):
            sys.exit("The installer is made by Inno Setup 6, whose iscc must be on the path.")
        # This offers Dragoman under Open With, and takes no kind of file from another program.
        entry = 'Root: HKCU; Subkey: "Software\\Classes\\{}\\OpenWithProgids"; ValueType: string; '
        entry += 'ValueName: "Dragoman.File"; Flags: uninsdeletevalue\n'
        script = folder.with_name("installer.iss")
        script.write_text((_HERE / script.name).read_text() + "".join(map(entry.format, suffixes())))
        call("iscc", "/Q", f"/DVersion={PROJECT['version']}", f"/F{name}", script)
        return folder.with_name(f"{name}.exe")


def this_system() -> Linux | Windows:
    if sys.platform == "win32":
        return Windows()
    return MacOS() if sys.platform == "darwin" else Linux()


def _draw_icon(path: Path, size: int) -> None:
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    drawing = QImageReader(str(ICON))
    drawing.setScaledSize(QSize(size, size))
    if not drawing.read().save(str(path)):
        sys.exit(f"Qt could not write {path}.")
