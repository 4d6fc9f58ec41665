"""Tracked changes on every real Trados, memoQ and Word file, and their cost in a long document.

Up to 40 units of each file get random edits, with tags moved in the bilingual files. A file counts if the export proves
that accepting gives the revision and rejecting gives what came in. Each Word file is then revised once more as the
translation of a pair. With the argument "libreoffice", LibreOffice accepts and rejects the changes in the Word files,
and its text is compared with that of the revision and of the original. Times are processor time.
"""

import random
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, show
from benchmarks.format_files import MAKERS, paragraphs
from dragoman.formats.export import translated_bytes
from dragoman.formats.ooxml.word.pair import Excerpt, PairedExcerpts, WordTranslation, packed_pair, size_of
from dragoman.formats.reading import read_bytes, read_file
from dragoman.formats.tracking import finished_file, received_targets
from dragoman.formats.units import Translation
from dragoman.text.tracking import as_accepted, changes_in
from dragoman_messages.errors import DragomanError
from tests.revising.reviser import ME, delivered, revised
from tests.revising.test_real_files import settled_by_libreoffice
from tests.support import SHARED

WORDS = 100_000


def originals(*patterns):
    for path in sorted(path for pattern in patterns for path in (SHARED / "files").glob(pattern)):
        try:
            original = read_file(path)
        except DragomanError:
            continue
        if original.units:
            yield original


def as_pair(original):
    """Return the file as its own translation."""
    units = WordTranslation(original.data).accepted.units
    wholes = (Excerpt(unit.address, 0, size_of(unit.source)) for unit in units)
    pair = read_bytes(
        "pair.docx", packed_pair(original.data, original.data, [PairedExcerpts([it], it) for it in wholes])
    )
    bases = received_targets(pair, "en")
    assert all(as_accepted(bases[unit.address]) == unit.target for unit in pair.units), original.name
    keys = [change.key for base in bases.values() for change in changes_in(base)]
    return pair, dict.fromkeys(keys[::2], True)


def tracked_files(files, *, is_pair=False):
    for original in files:
        try:
            file, decisions = as_pair(original) if is_pair else (original, {})
            plain, tracked = delivered(file, file.target_language or "en", moves_tags=original.bilingual)
            if decisions:
                finished_file(file, plain, "en", decisions, None)
        except DragomanError as error:
            print(f"  {original.name}: {error}")
            yield original, None, None
        else:
            if tracked.is_tracked:
                yield original, plain, tracked.data


def by_libreoffice(results):
    files = {}
    for original, plain, tracked in results:
        name = original.name
        files |= {f"came.{name}": original.data, f"revised.accept.{name}": plain}
        files |= {f"tracked.{name}": tracked, f"tracked.accept.{name}": tracked}
    with tempfile.TemporaryDirectory() as folder:
        texts = list(settled_by_libreoffice(files, Path(folder)).values())
    agreeing = 0
    for at, (original, _, _) in enumerate(results):
        came, revision, rejected, accepted = texts[4 * at : 4 * at + 4]
        agreeing += (rejected, accepted) == (came, revision)
        for one, other in ((rejected, came), (accepted, revision)):
            if one != other:
                print(f"  {original.name}:", next((pair for pair in zip(one, other) if pair[0] != pair[1]), "length"))  # noqa: B905
    return agreeing


def seconds_to_track(name, extension):
    made = MAKERS[name](paragraphs(WORDS))
    original = read_bytes(f"long{extension}", made.encode() if isinstance(made, str) else made)
    chance = random.Random(1)
    translations = {it.address: Translation(revised(it.source, chance, moves_tags=False)) for it in original.units[::5]}
    plain = translated_bytes(original, translations, "en", "en")
    started = time.process_time()
    finished_file(original, plain, "en", {}, ME)
    return time.process_time() - started


def measure() -> Iterator[Figure]:
    word = list(tracked_files(originals("docx/*")))
    for name, results in (
        ("Trados and memoQ", list(tracked_files(originals("sdlxliff/*", "mqxliff/*")))),
        ("Word", word),
        ("Word, as a pair", list(tracked_files(originals("docx/*"), is_pair=True))),
    ):
        yield Figure(f"{name}: proven, of {len(results)} files", sum(bool(each[2]) for each in results), "files")
    if "libreoffice" in sys.argv:
        proven = [each for each in word if each[2]]
        yield Figure(f"Word: LibreOffice agrees, of {len(proven)} files", by_libreoffice(proven), "files")
    for name, extension in (("DOCX", ".docx"), ("SDLXLIFF", ".sdlxliff")):
        yield Figure(f"{name}: tracking a fifth of {WORDS:,} words", seconds_to_track(name, extension), "s")


if __name__ == "__main__":
    show(measure())
