"""A translated workbook computes what the original does, as LibreOffice judges after a hard recalculation."""

import re
import zlib
from itertools import count, cycle

import pytest

from dragoman.formats.archive import Archive
from dragoman.formats.export import translated_bytes
from dragoman.formats.reading import read_bytes
from dragoman.pipeline.pseudo import pseudo
from dragoman.text.tagged import Text
from tests.formats.contract import drafts
from tests.formats.other_readers import needs_libreoffice
from tests.formats.spreadsheets import cases
from tests.formats.spreadsheets.calc import numbers, recalculated, saved_as
from tests.formats.test_contract import FILES

pytestmark = needs_libreoffice

WORKBOOKS = [path for path in FILES if path.suffix in (".xlsx", ".ods")]
FLAVOURS = "typed.xlsx", "saved.xlsx", "saved.ods"


def in_turn(words):
    return lambda text: Text.of([next(words), *text.tags])


def in_another_order(text):
    return Text.of([f"{chr(65 + zlib.crc32(text.plain.encode()) % 26)}-{text.plain[::-1]}", *text.tags])


# Each makes a translator, who may remember what came before.
TRANSLATORS = {
    "pseudo": lambda: pseudo,
    "another order": lambda: in_another_order,
    "all alike": lambda: in_turn(cycle(["Gleich"])),
    "all different": lambda: in_turn(f"Wort {number}x" for number in count()),
    "what formulas seek": lambda: in_turn(cycle(["Open", "Yes overdue", "Gold", "Late", "Stool", "Tea", "Grape"])),
    "signs": lambda: in_turn(cycle(["*", "7", "P*", "<>a", "a [b] #c's", "TRUE", "?????"])),
}


def delivered(name, data, translator):
    original = read_bytes(name, data)
    return translated_bytes(original, drafts(original, TRANSLATORS[translator]()), "en", "de")


@pytest.fixture(scope="module")
def originals():
    """With text in its cells, as programs write it; with shared strings and last results; and as OpenDocument."""
    typed = cases.built()
    return dict(zip(FLAVOURS, [typed, *saved_as("xlsx", [typed]), *saved_as("ods", [typed])], strict=True))


@pytest.fixture(scope="module")
def results(originals):
    """The cells of each file, by its name and its translator."""
    jobs = [(name, data, TRANSLATORS) for name, data in originals.items()]
    jobs += [(path.name, path.read_bytes(), ["pseudo"]) for path in WORKBOOKS]
    files = {(name, None): data for name, data, _ in jobs}
    files |= {(name, each): delivered(name, data, each) for name, data, translators in jobs for each in translators}
    return dict(zip(files, recalculated(list(files.values())), strict=True))


@pytest.mark.parametrize("translator", TRANSLATORS)
@pytest.mark.parametrize("name", FLAVOURS)
def test_no_translation_changes_a_number(results, name, translator):
    before = numbers(results[name, None])
    assert [place for place, value in before.items() if value[0] == "error"] == []
    assert numbers(results[name, translator]) == before


@pytest.mark.parametrize("name", FLAVOURS)
def test_only_what_must_stay_is_left(results, name):
    before, after = results[name, None], results[name, "pseudo"]
    texts = {place: typed for place, typed in cases.typed_cells() if cases.is_text(typed)}
    if name.endswith(".ods"):
        # OpenDocument's hidden sheets are translated.
        texts = {place: typed for place, typed in texts.items() if place[0] != "Hidden"}
    assert {
        place: typed for place, typed in texts.items() if (after[place] == before[place]) != (typed[0] == "!")
    } == {}


@pytest.mark.parametrize("path", WORKBOOKS, ids=lambda path: path.name)
def test_a_pseudo_translated_workbook_has_the_same_numbers(results, path):
    assert numbers(results[path.name, "pseudo"]) == numbers(results[path.name, None])


def test_the_judge_does_not_trust_last_results(originals):
    def falsified(data, part, pattern):
        archive = Archive(data)
        changed, times = re.subn(pattern, rb"\g<1>99", archive.read(part), count=1)
        assert times
        return archive.repacked({part: changed})

    excel = falsified(originals["saved.xlsx"], "xl/worksheets/sheet2.xml", rb"(LEN\(A1\)</f><v>)4")
    odf = falsified(originals["saved.ods"], "content.xml", rb'(=LEN\(\[.A1\]\)"[^>]* office:value=")4')
    assert [cells["Read", 1, 2] for cells in recalculated([excel, odf])] == [("float", "4")] * 2
