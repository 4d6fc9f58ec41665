"""./run bundle: build the desktop application in dist/, test it, and pack it."""

import argparse
import platform
import shutil
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from bootstrap import ROOT, say

from bundling.runtime import PROJECT, SITE, compile_modules, runtime
from bundling.systems import this_system
from bundling.tools import call, delete
from dragoman_models.catalogue import readable_size
from dragoman_models.installed import sha256


def main() -> None:
    parser = argparse.ArgumentParser("./run bundle", description=__doc__)
    parser.add_argument("--folder-only", action="store_true", help="neither test nor pack it")
    arguments, system = parser.parse_args(), this_system()
    folder = ROOT / "dist" / system.folder_name
    contents = folder / system.contents
    delete(folder)
    shutil.copytree(runtime(), contents / "python", symlinks=True)
    (contents / "python/licences").rename(contents / "licences")
    _add_dragoman(contents / "python")
    shutil.copytree(ROOT / "docs", contents / "docs")
    shutil.copyfile(ROOT / "README.md", contents / "README.md")
    system.add_launchers(folder)
    say(f"Built {folder}")
    if arguments.folder_only:
        return
    tests = ROOT / "tests/installation/desktop_build.py"
    call(sys.executable, "-m", "pytest", "-q", "-rs", tests, BUILD=str(folder), BUILD_COMMAND=str(system.command))
    path = system.pack(folder, f"Dragoman-{PROJECT['version']}-{platform.system()}-{platform.machine()}".lower())
    path.with_name(f"{path.name}.sha256").write_text(f"{sha256(path)}  {path.name}\n", encoding="utf-8")
    print(f"{path} ({readable_size(path.stat().st_size)})")


def _add_dragoman(root: Path) -> None:
    with TemporaryDirectory() as scratch:
        call(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "--wheel-dir", scratch, ROOT)
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            wheel.extractall(root / SITE)
    compile_modules(root, *(root / SITE).glob("dragoman*"))


main()
