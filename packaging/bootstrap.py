"""What ./run does: set up the environment once, then run Dragoman, its tests or its build.

It needs only the standard library.
"""

import os
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PINS = ROOT / "packaging" / "pins.txt"
ENVIRONMENT = ROOT / ".venv"
REFERENCE = ROOT / ".venv-reference"
DRAGOMAN = ("-c", str(PINS), "-e", str(ROOT))
TEST_TOOLS = ("--group", f"{ROOT / 'pyproject.toml'}:test")
_LIBRARY_ONLY = (ROOT / "packaging" / "llama-library-only.cmake").as_posix()
LLAMA_OPTIONS = f'-DLLAVA_BUILD=OFF "-DCMAKE_PROJECT_llama.cpp_INCLUDE={_LIBRARY_ONLY}"'

# Debian's names. Qt needs the libraries, LibreOffice judges our files, and the compiler builds llama.cpp.
TEST_PACKAGES = (
    "libegl1", "libgl1", "libglib2.0-0", "libdbus-1-3", "libfontconfig1", "libxkbcommon0", "fonts-dejavu-core",
    "libreoffice-writer", "libreoffice-calc", "libreoffice-impress", "hunspell-de-de", "hunspell-en-us", "g++",
    "gettext", "python3-icu",
    "qemu-user",  # to compute as an older processor does
    "php-symfony-translation",  # for the XLIFF schemas that it holds
)  # fmt: skip


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        return test(arguments[1:])
    if arguments[:1] == ["extras"]:
        install_extras(arguments[1:])
        return 0
    if arguments[:1] == ["bundle"]:
        install(ENVIRONMENT, *DRAGOMAN, *TEST_TOOLS)
        command = [str(program(ENVIRONMENT, "python")), "-m", "bundling", *arguments[1:]]
        return subprocess.call(command, cwd=ROOT / "packaging")
    install(ENVIRONMENT, *DRAGOMAN)
    command = [str(program(ENVIRONMENT, "python")), "-P", "-m", "dragoman", *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    return subprocess.call(command)


def test(pytest_arguments: list[str]) -> int:
    from concurrent.futures import ThreadPoolExecutor

    install_system_packages()
    with ThreadPoolExecutor() as threads:
        reference = threads.submit(install_reference)
        install_extras(["llm"], *TEST_TOOLS)
        reference.result()
    if os.name == "nt":
        # Tests read and write their own files as UTF-8.
        os.environ["PYTHONUTF8"] = "1"
    checks = [] if pytest_arguments else [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]
    for name, *arguments in [*checks, ["pytest", *(pytest_arguments or ["-q", "-n", "2", "--dist", "worksteal"])]]:
        say(" ".join([name, *arguments]))
        if failure := subprocess.call([program(ENVIRONMENT, name), *arguments], cwd=ROOT):
            return failure
    return 0


def install_reference() -> None:
    # COMET needs NumPy 1, which is not built for later Pythons. The tests that compare with it are skipped there.
    if sys.version_info < (3, 13):
        install(REFERENCE, "--no-compile", "--group", f"{ROOT / 'pyproject.toml'}:reference")


def install_extras(names: list[str], *more: str) -> None:
    os.environ["CMAKE_ARGS"] = f"{LLAMA_OPTIONS} {os.environ.get('CMAKE_ARGS', '')}"
    os.environ.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count() or 1))
    install(ENVIRONMENT, *DRAGOMAN)
    install(ENVIRONMENT, "-c", str(PINS), "-e", f"{ROOT}[{','.join(names)}]", *more)


def install(environment: Path, *requirements: str) -> None:
    """Install a set of requirements once, and again when the project's dependencies change or the checkout moves."""
    state = b"".join(path.read_bytes() for path in (ROOT / "pyproject.toml", PINS)) + os.fsencode(ROOT)
    current = f"ready-{zlib.crc32(state):08x}"
    stamp = environment / f"{current}-{zlib.crc32(repr(requirements).encode()):08x}"
    python = program(environment, "python")
    if stamp.exists() and python.exists():
        return
    say(f"Setting up {environment.name}. This happens once, and takes a few minutes.")
    for outdated in set(environment.glob("ready-*")) - set(environment.glob(f"{current}-*")):
        outdated.unlink()
    if not python.exists() or not program(environment, "pip").exists() or is_of_another_python(environment):
        base = getattr(sys, "_base_executable", sys.executable)
        run([base, "-m", "venv", "--clear", str(environment)], "On Debian and Ubuntu, install python3-venv first.")
    pip = [str(python), "-m", "pip", "install", "--disable-pip-version-check", "--prefer-binary"]
    advice = "Setting up failed. Check the network connection and the free disk space, and run it again."
    if "--group" in requirements:
        run([*pip, "--quiet", "pip>=25.1"], advice)
    run([*pip, *([] if sys.stderr.isatty() else ["--quiet"]), *requirements], advice)
    if "-e" in requirements:
        # pip compiles the other packages. Ours would be compiled at every start where Python may not write its cache.
        subprocess.call([python, "-m", "compileall", "-q", *(ROOT / name for name in ("app", "engines", "models"))])
    stamp.touch()


def is_of_another_python(environment: Path) -> bool:
    """Tell whether another Python made the environment, as after a first try with one that Dragoman cannot run on."""
    settings = (environment / "pyvenv.cfg").read_text("utf-8")
    return f"= {sys.version_info.major}.{sys.version_info.minor}." not in settings


def install_system_packages() -> None:
    if not shutil.which("apt-get"):
        say(f"The tests need what Debian calls {', '.join(TEST_PACKAGES)}.")
        return
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package},${Provides}\n"]
    listing = subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()
    present = {name for line in listing if line.startswith("installed ") for name in line.replace(",", " ").split()}
    if not (missing := [name for name in TEST_PACKAGES if name not in present]):
        return
    advice = f"The tests need these packages: sudo apt-get install {' '.join(missing)}"
    if os.geteuid() != 0:
        sys.exit(advice)
    os.environ["DEBIAN_FRONTEND"] = "noninteractive"
    run(["apt-get", "update", "-qq"], advice)
    run(["apt-get", "install", "-qq", "--yes", "--no-install-recommends", *missing], advice)


def program(environment: Path, name: str) -> Path:
    return environment / "Scripts" / f"{name}.exe" if os.name == "nt" else environment / "bin" / name


def run(command: list[str], advice: str) -> None:
    # Standard output is kept for Dragoman's own results.
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(advice)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
