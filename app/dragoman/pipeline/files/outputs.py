"""Choosing where each translation of a job goes."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from dragoman.formats.reading import naming
from dragoman.formats.saving import check_writable, free_name
from dragoman_messages.errors import DragomanError


class Outputs:
    """Chooses the paths of a job's translations. No two are the same, and none is an input."""

    def __init__(self, named: Sequence[Path], inputs: Iterable[Path], output: Path | None, replace: bool) -> None:
        self._output, self._replace = output, replace
        self._is_single = len(named) == 1
        self._taken = set(map(_real, inputs))

    def reserve(self, path: Path, folder: Path | None, language: str, suffix: str) -> Path:
        """Return a writable path for the translation of a file that was named, or found in a named folder."""
        with naming(path):
            output = self._wanted(path, folder, language, suffix)
            if _real(output) in self._taken or (output.exists() and output.samefile(path)):
                raise DragomanError("pipeline.output-is-input", output=output)
        check_writable(output, replace=self._replace)
        self._taken.add(_real(output))
        return output

    def _wanted(self, path: Path, folder: Path | None, language: str, suffix: str) -> Path:
        if folder:
            # Names stay as they are, so that links between the files still work.
            wanted = self._tree(_real(folder), language) / path.relative_to(folder).with_suffix(suffix)
        elif self._output and self._is_single and not self._output.is_dir():
            return self._output
        else:
            wanted = (self._output or path.parent) / f"{path.stem}.{language}{suffix}"
        if (self._output or self._replace) and _real(wanted) not in self._taken:
            return wanted
        return wanted.with_name(free_name(_real(wanted.parent) / wanted.name, self._taken).name)

    def _tree(self, folder: Path, language: str) -> Path:
        if self._output:
            return self._output if self._is_single else self._output / folder.name
        beside = folder.with_name(f"{folder.name}.{language}")
        return beside if self._replace else free_name(beside, is_folder=True)


def _real(path: Path) -> Path:
    # Path.resolve fails on a link that leads to itself.
    return Path(os.path.realpath(path))
