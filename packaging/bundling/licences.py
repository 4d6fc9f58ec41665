"""The licences of everything in the build that is not Dragoman's own."""

import re
import shutil
import sys
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import Any

from bundling.tools import cached, call

NOTICES = Path(__file__).with_name("notices.txt")

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|\.spdx$", re.IGNORECASE)
# Terms that a wheel's contents are under, and that it holds no text of. The notices say which parts they cover.
_UNSTATED = {
    "chardet": "LGPL-2.1",
    "chunspell": "MPL-1.1",
    "simplemma": "ODbL-1.0 CC-BY-4.0 CC-BY-SA-3.0 CC-BY-SA-4.0 BSD-2-Clause LGPLLR GPL-3.0 AGPL-3.0 CC-BY-NC-SA-3.0",
    "wordfreq": "CC-BY-SA-4.0",
}


def write_licences(folder: Path, conda_records: list[dict[str, Any]], site: Path) -> None:
    wheels = {wheel.name.lower(): wheel for wheel in distributions(path=[str(site)])}
    lines = [_copy_from_wheel(wheel, folder / name) for name, wheel in wheels.items()]
    for record in conda_records:
        if record["name"] not in wheels and record["files"]:
            package, target = Path(record["extracted_package_dir"]), folder / record["name"]
            for texts in (*package.glob("info/licenses"), *package.glob("share/licenses")):
                shutil.copytree(texts, target, dirs_exist_ok=True)
            _add_standard_texts(record["license"], target)
            lines.append(f"{record['name']} {record['version']}: {record['license']}")
    text = "\n".join([NOTICES.read_text(encoding="utf-8"), *sorted(lines, key=str.lower), ""])
    (folder / "README.txt").write_text(text, encoding="utf-8")


def _copy_from_wheel(wheel: Distribution, folder: Path) -> str:
    for file in wheel.files or ():
        if _LICENCE_FILE.search(file.name) and file.suffix != ".py" and (path := Path(file.locate())).is_file():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / file)
    fields = wheel.metadata.json
    classified = [line.rpartition(" :: ")[2] for line in fields.get("classifier", ()) if line.startswith("License")]
    stated = str(fields.get("license_expression") or fields.get("license", "")).strip()
    licence = stated if 0 < len(stated) < 100 else ", ".join(classified) or "see its folder"
    _add_standard_texts(licence, folder)
    if unstated := _UNSTATED.get(folder.name):
        _add_standard_texts(unstated, folder / "other terms")
    return f"{wheel.name} {wheel.version}: {licence}"


def _add_standard_texts(licence: str, folder: Path) -> None:
    """Add the standard text of a licence that a package names and does not include."""
    if any(re.match("licen[cs]e|copying", path.name, re.IGNORECASE) for path in folder.rglob("*")):
        return
    install = [sys.executable, "-m", "pip", "install", "-q", "spdx==2.5.1", "--target"]
    texts = cached("spdx", install, lambda target: call(*install, target)) / "spdx/data"
    folder.mkdir(parents=True, exist_ok=True)
    for name in re.findall(r"[\w.-]+", licence.replace("-only", "").replace("-or-later", "")):
        for text in texts.glob(f"{name}.txt"):
            shutil.copyfile(text, folder / text.name)
    if not any(folder.iterdir()) and licence != "blessing":  # SQLite is in the public domain
        sys.exit(f"There is no text of the licence of {folder.name} ({licence}).")
