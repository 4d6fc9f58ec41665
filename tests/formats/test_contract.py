"""What every format promises, on the project's samples and on real files. Pick files with -k: -k docx."""

import random
import re
import weakref
from collections import Counter
from contextlib import suppress
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from string import ascii_letters

import pytest
from lxml import etree

from dragoman.formats.archive import Archive
from dragoman.formats.reading import naming, read_bytes
from dragoman.formats.table import FORMATS
from dragoman.pipeline.pseudo import pseudo
from dragoman.text.nesting import is_well_nested
from dragoman.text.placeholders import find_placeholders
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from tests.formats import other_readers
from tests.formats.contract import awkward, drafts, exported, is_open, translated
from tests.formats.other_readers import FLAT_ODF, needs_libreoffice
from tests.support import ROOT, SHARED

EXTENSIONS = {extension for row in FORMATS for extension in row.extensions}
NOT_DOCUMENTS = {"glossary", "multiterm", "segmentation", "wordfast-txt"}
PACKAGE_LANGUAGES = {"okapi_ts2017-test01.sdlppx": "fr"}  # where German is not among the several that one offers


def documents(paths):
    return [path for path in sorted(paths) if path.suffix in EXTENSIONS and path.parent.name not in NOT_DOCUMENTS]


SAMPLES = documents([ROOT / "examples/manual.docx", *Path(__file__).with_name("samples").rglob("*")])
FILES = SAMPLES + documents(SHARED.glob("files/*/*"))
OFFICE_FILES = [path for path in FILES if path.suffix in FLAT_ODF]

UNPSEUDO = str.maketrans(pseudo(Text(ascii_letters)).plain, ascii_letters, "\u0323")


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.name)


@cache
def opened(path):
    return read_bytes(path.name, path.read_bytes(), PACKAGE_LANGUAGES.get(path.name, "de"))


@cache
def pseudo_translated(path):
    return translated(opened(path), pseudo)


def shown(original):
    return {unit.address: (unit.target or Text()) if original.bilingual else unit.source for unit in original.units}


def letters(texts):
    """But for those of the entities that a message with markup gains."""
    return Counter(filter(str.isalpha, re.sub("&amp;|&lt;", "", "".join(text.plain for text in texts))))


@pytest.fixture(scope="module")
def libreoffice(request):
    """Convert in one batch what the selected tests will look at."""
    items = [item for item in request.session.items if "libreoffice" in item.fixturenames and item.path == request.path]
    files = []
    for path in {item.callspec.params["path"] for item in items}:
        # A file that fails here fails its own tests, and should not take the others with it.
        with suppress(Exception):
            result = pseudo_translated(path)
            files += [(Path(result.name).suffix, result.data), (path.suffix, path.read_bytes())]
    if other_readers.SOFFICE:
        other_readers.convert(file for file in files if file[0] in FLAT_ODF)


@pytest.mark.parametrize("row", FORMATS, ids=lambda row: row.name)
def test_every_format_has_a_sample_of_our_own(row):
    assert any(opened(path).format is row and opened(path).units for path in SAMPLES if path.suffix in row.extensions)


@each(FILES)
def test_units_have_their_own_addresses_and_well_nested_tags(path):
    units = opened(path).units
    assert len({unit.address for unit in units}) == len(units)
    assert [str(unit.source) for unit in units if not is_well_nested(unit.source)] == []


@each(FILES)
def test_copy_changes_no_text_or_formatting(path):
    original = opened(path)
    copies = drafts(original, lambda text: text)
    result = exported(original, copies)
    assert [unit.source for unit in result.units] == [unit.source for unit in original.units]
    if original.bilingual:
        assert {address: text.plain for address, text in shown(result).items()} == {
            address: (copies[address].text if address in copies else text).plain
            for address, text in shown(original).items()
        }


@each(FILES)
def test_units_without_a_translation_stay_as_they_were(path):
    original = opened(path)
    some = dict(list(drafts(original, pseudo).items())[::2])
    before, after = shown(original), shown(exported(original, some))
    assert {address: after.get(address) for address in before.keys() - some} == {
        address: before[address] for address in before.keys() - some
    }


@each(FILES)
def test_pseudo_leaves_no_visible_text_as_it_was(path, libreoffice):
    original, result = opened(path), pseudo_translated(path)
    extension = Path(result.name).suffix
    if extension in FLAT_ODF and not other_readers.SOFFICE:
        pytest.skip("LibreOffice is not installed")
    if original.bilingual:
        seen = other_readers.target_text(extension, result.data)
        sources = " ".join(
            str(part) for unit in filter(is_open, original.units) for part in pseudo(unit.source).parts()
        )
        assert {word for word in re.findall(r"[^\W\d_]+", sources) if not word.isascii() and word not in seen} == set()
        return
    seen = other_readers.visible_text(extension, result.data)
    for placeholder in reversed(find_placeholders(seen)):
        seen = f"{seen[: placeholder.start]} {seen[placeholder.end :]}"
    assert set(re.findall(r"\b[A-Za-z]{3,}\b", seen)) - set(NOT_TEXT.get(path.name, "").split()) == set()


# Words that another reader shows, and that are rightly not offered for translation.
NOT_TEXT = {
    # The keywords of an ICU message, and formulas and LaTeX in Markdown.
    "strings.json": "count one other plural",
    "okapi_example1.md": "int omega phi",
    "pandoc_testsuite.md": "alpha frac imes lim longnote omega wedge begin cite end hline Animal Cat Dog Number",
    # Names of Java classes, paths and a database's address, and an advertisement's markup.
    "okapi_test05.json": "AdminServlet CDSServlet CofaxToolsServlet EmailServlet FileServlet FilesTemplateLoader "
    "SQLServerDriver SqlDataStore SqlRedirection WysiwygTemplate articleTemplate cds cms cofax com dataStoreTestQuery "
    "jdbc jsp listTemplate microsoft org sqlserver templates tld toolstemplates DatabaseName LOCALHOST goon",
    "okapi_msg00058.html": "border href img noscript src target",
    # Marked its:translate="no".
    "okapi_TestDocument_WithITS.odt": "NOT but made several this translate words",
    # Notes and the names of cues, which pysubs2 takes for text.
    "webvttpy_comments.vtt": "NOTE This last line may not translate well",
    "webvttpy_using_identifiers.vtt": "caption second",
    # Citations, which a reference manager writes.
    "pandoc_mendeley_citations.docx": "Abbas Bennett Hadwen Koh Lee Seo prefix suffix",
    # Deleted text, which LibreOffice does not mark as such in these places.
    "powertools_RA001-Tracked-Revisions-02.docx": "Blank Name Purpose Sample System analysis injections preparation "
    "preparations solution suitability the",
    "powertools_RP051-Arabic.docx": "MHz",
    # An embedded workbook, and the names that LibreOffice makes up in charts and pivot tables.
    "okapi_OpenXML_text_reference_v1_2.docx": "Chart Column below now these values",
    "oxmlsdk_Complex01.xlsx": "Chart Column Title",
    "oxmlsdk_basicspreadsheet.xlsx": "Column Data Result Sum Total",
}


def formatted(extension, data):
    """Stretches of one formatting, without spaces, and with the letters that they had before pseudo-translation."""
    root = other_readers.flat_odf(extension, data)
    # A comment may move to the edge of the word that it was in.
    etree.strip_elements(root, "{*}annotation", with_tail=False)
    found = other_readers.stretches(root)
    found = [("".join(text.split()).translate(UNPSEUDO), formatting) for text, formatting in found if text.strip()]
    return [("".join(text for text, _ in group), key) for key, group in groupby(found, lambda each: each[1])]


@needs_libreoffice
# The Arabic file has runs whose bold applies to Latin letters alone. LibreOffice lists it, though nobody sees it.
@each([path for path in OFFICE_FILES if path.name != "powertools_RP051-Arabic.docx"])
def test_libreoffice_sees_the_same_formatting_on_every_word(path, libreoffice):
    assert formatted(path.suffix, pseudo_translated(path).data) == formatted(path.suffix, path.read_bytes())


def assert_reads_back(original, change):
    """Export compares unit by unit. Opened afresh, a text file may fall into other units, but has the same letters."""
    limits = {unit.address: unit.max_length for unit in original.units if unit.max_length}
    found = drafts(original, change).items()
    translations = {at: draft for at, draft in found if at not in limits or len(draft.text.plain) <= limits[at]}
    meant = shown(original) | {address: translation.text for address, translation in translations.items()}
    assert letters(shown(exported(original, translations)).values()) == letters(meant.values())


@each(FILES)
def test_reordered_tags_give_a_valid_file(path):
    def mirrored(text):
        closing = {tag.number: tag for tag in text.tags if tag.is_paired}
        opening = {tag.number: tag for tag in reversed(text.tags) if tag.is_paired}
        swapped = {**{opening[n]: closing[n] for n in opening}, **{closing[n]: opening[n] for n in opening}}
        return Text.of(swapped.get(part, part) for part in reversed([*pseudo(text).parts()]))

    assert_reads_back(opened(path), mirrored)


@pytest.mark.parametrize(
    ("path", "seed"),
    [
        pytest.param(path, seed, id=f"{path.name}-{seed}")
        for path in FILES
        for seed in range(5 if path in SAMPLES else 1)
    ],
)
def test_awkward_text_with_tags_in_any_order_reads_back(path, seed):
    assert_reads_back(opened(path), partial(awkward, random.Random(seed)))


@each(SAMPLES)
def test_a_document_is_freed_without_waiting_for_the_collector(path):
    document = opened(path).format.open(opened(path).data)
    assert list(document.slots("de"))
    alive = weakref.ref(document)
    del document
    assert alive() is None


def damaged(data, chance):
    yield from (b"", data[:3], data[: len(data) // 2], data[:-9])
    for _ in range(4):
        at = chance.randrange(len(data) or 1)
        yield data[:at] + chance.randbytes(3) + data[at + 3 :]


def with_damaged_parts(data, chance):
    archive = Archive(data)
    parts = [name for name in archive.names if archive.read(name).lstrip(b"\xef\xbb\xbf").startswith(b"<")]
    for name in chance.sample(parts, min(len(parts), 12)):
        part = archive.read(name)
        without_attributes = re.sub(rb' (?!xmlns|version|encoding)[\w:]+="[^"]*"', b"", part)
        for new in (None, part[: len(part) // 2], b"<a/>", without_attributes, re.sub(rb'="\d+"', b'="x"', part)):
            yield archive.repacked({name: new})


@each(SAMPLES)
def test_damaged_input_is_read_or_refused_in_one_line(path):
    data, chance = path.read_bytes(), random.Random(0)
    refusals = []
    for variant in [*damaged(data, chance), *(with_damaged_parts(data, chance) if data.startswith(b"PK") else ())]:
        try:
            with naming(path.name):
                translated(read_bytes(path.name, variant, PACKAGE_LANGUAGES.get(path.name, "de")), pseudo)
        except DragomanError as error:
            refusals.append(str(error))
    assert [message for message in refusals if "\n" in message] == []
    assert refusals or not data.startswith((b"PK", b"%PDF", b"<?xml"))
