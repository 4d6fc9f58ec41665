"""Python and the libraries that Dragoman depends on: the large part of the build, which seldom changes."""

import json
import shutil
import sys
import tomllib
from pathlib import Path
from typing import Any

from bootstrap import PINS, ROOT

from bundling import qt
from bundling.licences import NOTICES, write_licences
from bundling.llama import llama_wheel
from bundling.tools import cached, call, delete
from dragoman_models.unpacked import NON_COMMERCIAL_LEMMAS

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]

_VERSION = "3.11"
if sys.platform == "win32":
    PYTHON, _STANDARD, _EXTENSIONS = Path("python.exe"), Path("Lib"), Path("DLLs")
    _PATH_FILE = Path(f"python{_VERSION.replace('.', '')}._pth")
else:
    PYTHON, _STANDARD = Path(f"bin/python{_VERSION}"), Path(f"lib/python{_VERSION}")
    _EXTENSIONS, _PATH_FILE = _STANDARD / "lib-dynload", Path(f"{PYTHON}._pth")
SITE = _STANDARD / "site-packages"

# Qt needs these on X11, and many desktops lack them.
_X11 = ["xcb-util", *(f"xcb-util-{name}" for name in ("cursor", "image", "keysyms", "renderutil", "wm"))]
# Of conda-forge's packages that come with Python. Readline and the linker are under the GPL, too.
_UNUSED_PACKAGES = (
    "ca-certificates", "ld_impl", "libnsl", "libxcrypt", "ncurses", "readline", "setuptools", "tk",
    "tzdata", "wheel", "zstd",
)  # fmt: skip
_UNUSED_FILES = (
    "bin/*", "Scripts", "compiler_compat", "conda-meta", "etc", "include", "libs", "Library", "share", "ssl",
    "*-conda-*", "Tools", "*.pdb", "lib/*.a", "lib/cmake", "lib/pkgconfig", "lib/python3.1", "lib/terminfo",
    *(f"lib/lib{name}.*" for name in ("atomic", "gcc_s*", "itm", "python*", "quadmath")),
    *(f"{_STANDARD}/{name}" for name in ("*.orig", "config-*", "distutils/tests", "ensurepip", "idlelib", "lib2to3")),
    *(f"{_STANDARD}/{name}" for name in ("test", "tkinter", "turtle*")),
    *(f"{_EXTENSIONS}/{name}.*" for name in ("_crypt", "_curses*", "_test*", "_tkinter", "nis", "readline")),
    *(f"{SITE}/**/{name}" for name in ("__pycache__", "tests", "*.pyi", "*.h", "*.a", "*.lib", "direct_url.json")),
    # What ONNX Runtime offers to C programs and to TensorRT.
    f"{SITE}/onnxruntime/capi/libonnxruntime.so*", f"{SITE}/onnxruntime/capi/*tensorrt*",
    f"{SITE}/wordfreq/data/large_*", f"{SITE}/wordfreq/data/jieba_*", f"{SITE}/hunspell/dictionaries",
    *(f"{SITE}/simplemma/strategies/dictionaries/data/{language}.*" for language in NON_COMMERCIAL_LEMMAS),
    f"{SITE}/llama_cpp/include", f"{SITE}/llama_cpp/lib/cmake", f"{SITE}/llama_cpp/lib/pkgconfig",
)  # fmt: skip


def runtime() -> Path:
    # Python would look for time zones where it was installed, so they come as a package.
    requirements = [*PROJECT["dependencies"], "tzdata", str(llama_wheel())]
    steps = [Path(__file__).with_name(f"{name}.py").read_bytes() for name in ("runtime", "qt", "licences")]
    inputs = requirements, PINS.read_bytes(), NOTICES.read_bytes(), qt.used_modules(), steps
    return cached("runtime", inputs, lambda folder: _make(folder, requirements))


def compile_modules(root: Path, *folders: Path) -> None:
    """Compile the modules for good: the folder may be read-only, and an archive may change the files' times."""
    options = ["-qq", "-j0", "-f", "--invalidation-mode=unchecked-hash", "-s", str(root)]
    call(root / PYTHON, "-B", "-m", "compileall", *options, *folders)


def _make(root: Path, requirements: list[str]) -> None:
    if not shutil.which("micromamba"):
        sys.exit("The desktop build takes its Python from conda-forge, and needs micromamba on the path for that.")
    conda = ["--quiet", "--yes", "--always-copy", "--prefix", str(root), "--override-channels", "--channel=conda-forge"]
    call("micromamba", "create", *conda, f"python={_VERSION}", "pip")
    if sys.platform == "linux":
        call("micromamba", "install", *conda, "--no-deps", *_X11)
    call(
        root / PYTHON, "-I", "-m", "pip", "install", "-q", "--no-compile", "--prefer-binary", "-c", PINS, *requirements
    )
    kept = _remove_unused_packages(root)
    qt.slim(root / SITE / "PySide6")
    _move_libraries(root)
    delete(*(path for pattern in _UNUSED_FILES for path in list(root.glob(pattern)) if path != root / PYTHON))
    # With this file Python takes nothing from the environment or the user's own packages, in a worker either.
    upwards = "../" * len(_PATH_FILE.parent.parts)
    lines = [f"{upwards}{folder.as_posix()}\n" for folder in (_STANDARD, _EXTENSIONS, SITE)]
    (root / _PATH_FILE).write_text("".join(lines), encoding="utf-8")
    write_licences(root / "licences", kept, root / SITE)
    compile_modules(root, root / _STANDARD)


def _remove_unused_packages(root: Path) -> list[dict[str, Any]]:
    """Delete the packages that Dragoman does not use, and return conda's records of the others."""
    kept = []
    for record in (json.loads(path.read_bytes()) for path in sorted(root.glob("conda-meta/*.json"))):
        if record["name"].startswith(_UNUSED_PACKAGES):
            delete(*(root / name for name in record["files"]))
        else:
            kept.append(record)
    for folder in sorted((path for path in root.rglob("*") if path.is_dir() and not path.is_symlink()), reverse=True):
        if all(path.name == "__pycache__" for path in folder.iterdir()):
            delete(folder)
    return kept


def _move_libraries(root: Path) -> None:
    """Move shared libraries to where the programs that need them look."""
    places = {
        "Library/bin/*.dll": root,
        "lib/libxcb-*.so*": root / SITE / "PySide6/Qt/lib",
        "lib/libgomp.so*": root / SITE / "llama_cpp/lib",
    }
    for pattern, folder in places.items():
        for path in list(root.glob(pattern)):
            path.replace(folder / path.name)
