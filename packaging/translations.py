"""Make or update a translation of the window, for Qt Linguist: python packaging/translations.py dragoman_de.ts

Qt's lupdate finds the window's own texts. The catalogue's messages, the checks' names and summaries, and
the names of the MQM categories are handed to it as a second source.
"""

import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

import PySide6

from dragoman import gui
from dragoman.gui.language import MESSAGES, NAMES
from dragoman.quality.checks import CHECKS
from dragoman.quality.mqm import CATEGORIES
from dragoman_messages.message import CATALOGUE, Front, template_of


def qt_tool(name: str) -> Path:
    return Path(PySide6.__file__).with_name(name)


def update_translation(path: Path) -> None:
    """Bring the texts in a .ts file up to date, keeping their translations."""
    catalogues = [each for each in sorted(CATALOGUE.glob("*.toml")) if each.stem != "cli"]
    codes = [code for each in catalogues for code in tomllib.loads(each.read_text("utf-8"))]
    # A comment that begins with #: is shown to the translator.
    calls = [f"#: {code}\nQT_TRANSLATE_NOOP({MESSAGES!r}, {template_of(code, Front.WINDOW)!r})\n" for code in codes]
    names = {check.name for check in CHECKS} | {name for each in CATEGORIES.values() for name in (each.name, str(each))}
    names |= {check.summary for check in CHECKS}
    calls += [f"QT_TRANSLATE_NOOP({NAMES!r}, {name!r})\n" for name in sorted(names)]
    with TemporaryDirectory() as folder:
        messages = Path(folder, "messages.py")
        messages.write_text("".join(calls), "utf-8")
        sources = [Path(gui.__file__).parent, messages]
        subprocess.check_call([qt_tool("lupdate"), "-extensions", "py", "-locations", "none", *sources, "-ts", path])


if __name__ == "__main__":
    update_translation(Path(sys.argv[1]))
