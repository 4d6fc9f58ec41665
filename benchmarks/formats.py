"""Reading and checked writing in every format, at 10,000 and at 100,000 words.

Each file is handled by a new process, after one of 1,000 words has warmed it up. The time is CPU time for all that the
format costs: reading, splitting into sentences, joining their pseudo-translations, writing, and reading back to prove
the result. Memory is the peak resident size of the whole process, on Linux. Linear growth is 10 times the time, and as
much memory for the words from 55,000 to 100,000 as for those from 10,000 to 55,000. The share is of the time that
t5-small takes for as many words, from the rate of the whole translate command on the DOCX of 10,000 words.

Name formats as arguments to measure those alone.
"""

import json
import sys
import tempfile
from collections.abc import Collection, Iterator

from benchmarks.figures import Figure, show
from benchmarks.format_files import MAKERS, paragraphs
from benchmarks.processes import dragoman, run
from dragoman.formats.table import FORMATS
from tests.support import CACHE, T5_SMALL

WARMING, USUAL, HALFWAY, LARGE = 1_000, 10_000, 55_000, 100_000
ROUND_TRIP = r"""
import gc, json, re, sys, time
from pathlib import Path
from dragoman.formats.export import translated_bytes
from dragoman.formats.reading import read_file
from dragoman.formats.segments import cut, joined
from dragoman.formats.units import Origin, Translation
from dragoman.pipeline.pseudo import pseudo

gc.set_threshold(100_000)  # as the command does

def round_trip(path):
    started = time.process_time()
    original = read_file(Path(path), "de")
    segments = [cut(unit, "en") for unit in original.units]
    paused = time.process_time()
    drafts = [[(span, Translation(pseudo(text), origin=Origin.NMT)) for span, text in found] for found in segments]
    started += time.process_time() - paused
    found = {unit.address: joined(unit, draft) for unit, draft in zip(original.units, drafts) if draft}
    translated_bytes(original, found, "en", "de")
    seconds = time.process_time() - started
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000
    return seconds, peak, sum(len(unit.source.spaced().split()) for unit in original.units)

print(json.dumps([round_trip(path) for path in sys.argv[1:]][-1]))
"""


def file_of(row, words):
    path = CACHE / "formats" / f"{words}{row.extensions[0]}"
    if not path.exists():
        made = MAKERS[row.name](paragraphs(words))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(made.encode() if isinstance(made, str) else made)
    return path


def round_trip(row, words):
    done = run([sys.executable, "-c", ROUND_TRIP, file_of(row, WARMING), file_of(row, words)])
    seconds, megabytes, found = json.loads(done.output)
    assert found >= words * 0.99, f"only {found} of {words} words were read from the {row.name} file"
    return seconds, megabytes


def translation_rate():
    dragoman("models", "install", T5_SMALL)
    with tempfile.TemporaryDirectory() as folder:
        options = ["--from", "en", "--to", "de", "--model", T5_SMALL, "--preset", "fast", "-o", f"{folder}/out.docx"]
        return USUAL / dragoman("translate", file_of(FORMATS[0], USUAL), *options).seconds


def measure(words_per_second: float | None = None, names: Collection[str] = ()) -> Iterator[Figure]:
    rate = words_per_second or translation_rate()
    yield Figure("Translating with t5-small", rate, "words/s")
    for row in FORMATS:
        if row.name in names or not names:
            usual_seconds, usual_megabytes = round_trip(row, USUAL)
            seconds, megabytes = round_trip(row, LARGE)
            yield Figure(f"{row.name}: reading and checked writing of 100,000 words", seconds, "s")
            yield Figure("  as a share of translating them", 100 * seconds * rate / LARGE, "%", at_most=5)
            yield Figure("  time, against 10,000 words", seconds / usual_seconds, "times")
            yield Figure("  peak memory", megabytes, "MB")
            yield Figure("  peak memory at 10,000 words", usual_megabytes, "MB")
            _, halfway = round_trip(row, HALFWAY)
            later = (megabytes - halfway) / (halfway - usual_megabytes)
            yield Figure("  memory for the last 45,000 words, against the 45,000 before", later, "times")


if __name__ == "__main__":
    show(measure(names=sys.argv[1:]))
