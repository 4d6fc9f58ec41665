"""./run on the Pythons and systems that it refuses."""

import os
import platform
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tomllib

import pytest
from packaging.specifiers import SpecifierSet

from tests.support import ROOT

supported = runpy.run_path(str(ROOT / "packaging/supported.py"))
bootstrap = runpy.run_path(str(ROOT / "packaging/bootstrap.py"))


@pytest.mark.parametrize(
    ("system", "processor", "release", "cause"),
    [
        ("Linux", "x86_64", "2.34", ""),
        ("Linux", "x86_64", "2.31", "glibc 2.34 or later, and this one has 2.31"),
        ("Linux", "x86_64", "", "another C library"),
        ("Linux", "aarch64", "2.36", "glibc 2.39"),
        ("Linux", "armv7l", "2.40", "Linux on armv7l"),
        ("FreeBSD", "amd64", "", "FreeBSD"),
        ("Darwin", "arm64", "14.0", ""),
        ("Darwin", "arm64", "26.1", ""),
        ("Darwin", "arm64", "13.7.1", "macOS 14 or later, and this is 13.7.1"),
        ("Darwin", "x86_64", "15.1", "Apple silicon"),
        ("Windows", "ARM64", "win-amd64", ""),
        ("Windows", "ARM64", "win-arm64", "Python for x86-64"),
        ("Windows", "AMD64", "win32", "64-bit"),
    ],
)
def test_a_system_without_wheels_is_refused_with_the_cause(monkeypatch, system, processor, release, cause):
    with monkeypatch.context() as patch:
        patch.setattr(platform, "system", lambda: system)
        patch.setattr(platform, "machine", lambda: processor)
        patch.setattr(platform, "mac_ver", lambda: (release,))
        patch.setattr(platform, "libc_ver", lambda: ("glibc" if release else "", release))
        patch.setattr(sysconfig, "get_platform", lambda: release)
        fault = supported["system_fault"]()
    assert cause in fault
    assert bool(fault) == bool(cause)


@pytest.mark.parametrize("minor", range(9, 18))
def test_run_and_pip_accept_the_same_pythons(monkeypatch, minor):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    monkeypatch.setattr(platform, "python_version_tuple", lambda: ("3", str(minor), "0"))
    assert (f"3.{minor}" in SpecifierSet(project["requires-python"])) == (not supported["python_fault"]())


@pytest.mark.skipif(os.name == "nt", reason="Windows has run.cmd")
def test_run_passes_over_too_new_a_python_and_the_environment_that_it_left(tmp_path):
    for folder in "packaging", "tools", ".venv/bin":
        (tmp_path / folder).mkdir(parents=True)
    for name in "run", "packaging/supported.py":
        shutil.copy(ROOT / name, tmp_path / name)
    (tmp_path / "packaging/bootstrap.py").write_text("import platform; print(platform.python_version_tuple()[1])")
    (tmp_path / "tools/dirname").symlink_to(shutil.which("dirname"))
    (tmp_path / ".venv/pyvenv.cfg").write_text("version = 3.15.0")
    for python in tmp_path / "tools/python3", tmp_path / ".venv/bin/python":
        pretence = (
            "import platform, sys; platform.python_version_tuple = lambda: ('3', '15'); exec(open(sys.argv[1]).read())"
        )
        python.write_text(f'#!/bin/sh\n[ "$1" = -c ] || exec "{sys.executable}" -c "{pretence}" "$2"')
        python.chmod(0o755)

    def run():
        return subprocess.run([tmp_path / "run"], env={"PATH": str(tmp_path / "tools")}, capture_output=True, text=True)

    refused = run()
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "Python 3.11 to 3.14" in refused.stderr
    assert "this is 3.15" in refused.stderr
    (tmp_path / "tools/python3.12").symlink_to(sys.executable)
    assert run().stdout == f"{sys.version_info.minor}\n"
    assert bootstrap["is_of_another_python"](tmp_path / ".venv")
