"""Check that all that ./run installs is pinned, and has a wheel for each supported Python and system.

    .venv/bin/python packaging/check_pins.py [PYTHON...]

It installs nothing. pip reads markers for the machine that it runs on, so the dependencies are followed here.
"""

import json
import subprocess
import sys
import tomllib
from itertools import product
from tempfile import TemporaryDirectory
from typing import Any

from bootstrap import PINS, ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from supported import GLIBC, MACOS, PYTHONS

# The wheels' tags, by sys_platform, platform_system and platform_machine.
SYSTEMS = {
    ("win32", "Windows", "AMD64"): ["win_amd64"],
    ("darwin", "Darwin", "arm64"): [f"macosx_{MACOS}_0_arm64"],
} | {
    ("linux", "Linux", machine): [
        *(f"manylinux_2_{older}_{machine}" for older in range(minor, 16, -1)),
        f"manylinux2014_{machine}",
    ]
    for machine, (_, minor) in GLIBC.items()
}


def faults(python: str, system: tuple[str, str, str], cache: str) -> list[str]:
    markers = dict(zip(("sys_platform", "platform_system", "platform_machine"), system, strict=True))
    markers |= {"python_version": python, "python_full_version": f"{python}.0"}
    markers["os_name"] = "nt" if "win32" in system else "posix"
    options = [f"--python-version={python}", f"--cache-dir={cache}", *(f"--platform={tag}" for tag in SYSTEMS[system])]

    def applicable(lines: list[str], extras: set[str]) -> set[Requirement]:
        return {
            each
            for each, extra in product(map(Requirement, lines), {"", *extras})
            if not each.marker or each.marker.evaluate(markers | {"extra": extra})
        }

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    wanted = applicable(project["project"]["dependencies"] + project["dependency-groups"]["test"], set())
    seen: set[Requirement] = set()
    found: dict[str, dict[str, Any]] = {}
    while wanted := wanted - seen:
        seen |= wanted
        try:
            found |= wheels([f"{each.name}{each.specifier}" for each in wanted], options)
        except subprocess.CalledProcessError as error:
            return [line[:200] for line in error.stderr.splitlines() if line.startswith("ERROR")]
        needs = [(found[canonicalize_name(each.name)].get("requires_dist", []), each.extras) for each in wanted]
        wanted = {each for lines, extras in needs for each in applicable(lines, extras)}
    pinned = {line.partition("==")[0] for line in PINS.read_text(encoding="utf-8").splitlines()}
    return [f"not pinned: {name}=={found[name]['version']}" for name in sorted(found.keys() - pinned)]


def wheels(requirements: list[str], options: list[str]) -> dict[str, dict[str, Any]]:
    """Return the metadata of the wheel that pip would take for each, by the package's name."""
    command = [sys.executable, "-m", "pip", "install", "--dry-run", "--quiet", "--report=-", "--ignore-installed"]
    command += ["--no-deps", "--only-binary=:all:", f"--constraint={PINS}", *options, *requirements]
    report = json.loads(subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout)
    return {canonicalize_name(each["metadata"]["name"]): each["metadata"] for each in report["install"]}


def main(pythons: list[str]) -> int:
    failures = 0
    with TemporaryDirectory() as cache:
        for python, system in product(pythons or PYTHONS, SYSTEMS):
            found = faults(python, system, cache)
            failures += bool(found)
            print(f"Python {python} on {system[1]}, {system[2]}:", "; ".join(found) or "resolves", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
