"""Leaving out the parts of Qt that the window does not use."""

import re
from pathlib import Path

from bootstrap import ROOT

from bundling.tools import delete

_PLUGINS = re.compile(r"iconengines|imageformats|platform.*|styles|wayland-(decoration|shell).*")
# These would bring Qt Quick, networking or Qt's PDF engine with them, or are for devices without a desktop.
_UNUSED_PLUGINS = re.compile(r"virtualkeyboard|qpdf|vnc|egl|linuxfb|vkkhr")
_LIBRARY = re.compile(r"(?:lib)?Qt6?(\w+)\.(?:so\.6|dll|framework)")


def used_modules() -> list[str]:
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "app").rglob("*.py"))
    return sorted({name for source in sources for name in re.findall(r"PySide6\.(Qt\w+)", source)})


def slim(pyside: Path) -> None:
    """Keep only the modules that the source imports, the plugins of a desktop, and the libraries that those name."""
    qt = pyside / "Qt" if (pyside / "Qt").is_dir() else pyside
    delete(*(folder for folder in (qt / "plugins").iterdir() if not _PLUGINS.fullmatch(folder.name)))
    delete(*(path for path in list(qt.glob("plugins/*/*")) if _UNUSED_PLUGINS.search(path.name)))
    libraries = {found[1]: path for path in (*qt.glob("*"), *qt.glob("lib/*")) if (found := _LIBRARY.match(path.name))}
    modules = [path for name in used_modules() for path in pyside.glob(f"{name}.*") if path.suffix != ".pyi"]
    unread = [*modules, *qt.glob("plugins/*/*")]
    while unread:
        binary = unread.pop()
        binary = binary / "Versions/A" / binary.stem if binary.is_dir() else binary
        names = set(_LIBRARY.findall(binary.read_bytes().decode("latin-1")))
        unread += [libraries.pop(name) for name in names & set(libraries)]
    delete(*libraries.values())
    # A translated window takes Qt's own texts, such as the names of keys, from these.
    delete(*(path for path in list(qt.glob("translations/*")) if not path.name.startswith("qtbase_")))
    delete(*(path for path in qt.iterdir() if qt != pyside and path.name not in ("lib", "plugins", "translations")))
    for path in list(pyside.iterdir()):
        is_needed = path.suffix in (".py", ".dll") or path.name.startswith("libpyside6.") or path in modules
        if not is_needed and path.name not in ("Qt", "plugins", "support", "translations"):
            delete(path)
