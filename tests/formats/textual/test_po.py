import polib
import pytest

from dragoman.formats.export import translated_bytes
from dragoman.formats.units import Origin, Remark, Status, Translation
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from tests.formats.in_place import opened, rewritten, sources
from tests.support import shared_files

HEADER = (
    'msgid ""\nmsgstr ""\n"Language: de\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
    '"Content-Transfer-Encoding: 8bit\\n"\n"Plural-Forms: nplurals=2; plural=(n != 1);\\n"\n\n'
)
PLURAL = 'msgid "One file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n'


def test_a_draft_is_fuzzy_and_all_else_stays():
    layout = (
        HEADER
        + '#: a.c:1\n#, {}c-format\nmsgctxt "verb"\nmsgid ""\n"Op"\n"en"\nmsgstr "{}"\n\n#~ msgid "x"\n#~ msgstr "y"\n'
    )
    assert rewritten("a.po", layout.format("", ""), {"Open": 'Öff"nen\\'}) == layout.format("fuzzy, ", 'Öff\\"nen\\\\')


def test_a_confirmed_translation_is_no_longer_fuzzy():
    original = opened("a.po", HEADER + '#, fuzzy\n#| msgid "Old"\nmsgid "New"\nmsgstr "Alt"\n')
    (unit,) = original.units
    assert (unit.status, unit.origin, unit.target) == (Status.DRAFT, Origin.FILE, Text("Alt"))
    confirmed = {unit.address: Translation(Text("Neu"), Status.CONFIRMED, comments=(Remark("Checked"),))}
    assert (
        translated_bytes(original, confirmed, "en", "de").decode() == HEADER + '# Checked\nmsgid "New"\nmsgstr "Neu"\n'
    )


def test_context_comments_and_flags_reach_the_unit():
    (unit,) = opened("a.po", '#. A button\n#, max-length:8, read-only\nmsgctxt "verb"\nmsgid "Open"\nmsgstr ""\n').units
    assert (unit.key, unit.notes, unit.max_length) == ("verb", ("Context: verb", "A button"), 8)
    assert unit.status is Status.LOCKED


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("de", ["One file", "%d files"]),
        ("fr", ["One file", "%d files"]),
        ("ja", ["%d files"]),
        ("pl", ["One file", "%d files", "%d files"]),
        ("ru", ["%d files"] * 3),  # its first form is for 21 too
        ("ar", ["%d files", "One file", *["%d files"] * 4]),
    ],
)
def test_a_template_gets_the_plural_forms_of_the_target(language, expected):
    template = HEADER.replace("Language: de", "Language: ").replace("UTF-8", "CHARSET") + PLURAL
    assert sources("a.pot", template, language) == expected
    result = polib.pofile(
        rewritten("a.pot", template, {source: source.upper() for source in expected}, target=language)
    )
    assert list(result[0].msgstr_plural.values()) == [source.upper() for source in expected]
    assert result.metadata["Plural-Forms"].startswith(f"nplurals={len(expected)};")
    assert (result.metadata["Language"], result.encoding) == (language, "UTF-8")


def test_line_feeds_at_the_ends_match_the_source():
    result = rewritten("a.po", 'msgid "\\nOne\\ntwo\\n"\nmsgstr ""\n', {"One<1/>two": "Eins<1/>zwei"})
    assert polib.pofile(result)[0].msgstr == "\nEins\nzwei\n"


def test_a_file_without_a_header_gets_one():
    result = polib.pofile(rewritten("a.po", 'msgid "Tea"\nmsgstr ""\n', {"Tea": "Tee"}))
    assert (result.metadata["Language"], result[0].flags) == ("de", ["fuzzy"])


def test_a_file_in_a_code_page_takes_russian():
    text = HEADER.replace("UTF-8", "ISO-8859-1").replace(": de", ": ru") + 'msgid "Café"\nmsgstr ""\n'
    result = polib.pofile(rewritten("a.po", text.encode("latin-1"), {"Café": "Кафе"}, target="ru"))
    assert (result.encoding, result[0].msgid, result[0].msgstr) == ("UTF-8", "Café", "Кафе")


@pytest.mark.parametrize("path", shared_files("po/*be-utf8.po", "po/*CP1251.po"))
def test_cyrillic_is_read_whatever_encoding_is_declared(path):
    targets = "".join(unit.target.plain for unit in opened(path.name, path.read_bytes(), None).units if unit.target)
    assert targets.count("а") > len(targets) / 30


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('msgid "a"\nmsgstr "b\n', "line 2 cannot be read"),
        ('\nmsgid "a"\n', "line 2 lacks"),
        (HEADER.replace("(n != 1)", "exit()") + PLURAL, "Plural-Forms header cannot be read"),
    ],
)
def test_a_broken_file_is_refused_with_the_place(text, message):
    with pytest.raises(DragomanError, match=message):
        opened("a.po", text)


@pytest.mark.parametrize("encoding", ["iso-8859-2", "utf-8"])
def test_translations_are_read_in_the_declared_code_page_unless_saved_again_as_unicode(encoding):
    po = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=ISO-8859-2\\n"\n\nmsgid "More"\nmsgstr "Další"\n'
    assert opened("a.po", po.encode(encoding), "cs").units[0].target.plain == "Další"
