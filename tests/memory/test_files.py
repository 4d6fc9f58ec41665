import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from dragoman.library.database import Library
from dragoman.memory import store
from dragoman.memory.entries import Context
from dragoman.memory.exporting import export_memory
from dragoman.text.tagged import Tag, TagKind, Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Front, word
from tests.memory.helpers import Bench, many, remember, shown, tmx, unit
from tests.support import SHARED, needs_shared, shared_files

SIZE = unit("Change the size", "Größe ändern")


def exported_and_imported(bench):
    path = bench.folder / "exported.tmx"
    export_memory(bench.library, bench.id, path)
    etree.parse(path)
    copy = Bench(bench.library, bench.folder, "copy")
    copy.load_file(path)
    assert bench.load_file(path).added == 0
    return copy


def facts(bench):
    def of(entry):
        details = {name: value for name, value in entry.details.items() if name != "markup"}
        return repr((entry[1 : entry._fields.index("packed_details")], details))

    return sorted(map(of, bench.entries()))


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [
        ("UTF-8", "utf-8-sig"),
        ("utf-16", "utf-16"),
        ("utf-16", "utf-16-le"),
        ("utf-16", "utf-16-be"),
        ("utf-16", "utf-8"),
        ("UTF-8", "utf-16"),
        ("windows-1252", "cp1252"),
        ("ISO-8859-1", "latin-1"),
    ],
)
def test_encodings(bench, declared, encoding):
    padding = [unit(f"Plain words w{number}", "Nur ASCII") for number in range(300)]
    bench.load(tmx(*padding, SIZE, encoding=declared).replace("\n", "\r\n").encode(encoding))
    assert bench.pairs()[-1] == ("Change the size", "Größe ändern")


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (unit("R&D", "F&E").encode(), "not well-formed"),
        (unit("a&#x1F;b", "c").encode(), "not well-formed"),
        (unit("<b>open", "offen").encode(), "not well-formed"),
        (unit("no end", "kein Ende").removesuffix("</tu>").encode(), "not well-formed"),
        (unit("Size", "Größe").encode("cp1252"), "not utf-8"),
        (unit("No target", " ").encode(), "two languages"),
        (unit("a", "b").replace('"de"', '"12"').encode(), "'12' is not a language"),
    ],
)
def test_one_bad_unit_in_a_big_file_is_named_and_the_rest_imported(bench, bad, cause):
    lines = many(2000).encode().split(b"\n")
    lines.insert(1502, bad)
    assert bench.load(b"\n".join(lines)) == (2000, 0, 1)
    (notice,) = bench.notices
    assert "unit 1501 (line 1503)" in notice
    assert cause in notice


def test_a_file_cut_short_gives_what_it_has(bench):
    assert bench.load(many(5)[:-60]) == (4, 0, 1)
    assert "cut short" in bench.notices[-1]


def test_units_in_comments_stay_out(bench):
    commented = "<!--" + many(2000).partition("<body>")[2].partition("</body>")[0] + "-->"
    assert bench.load(tmx(commented, SIZE)) == (1, 0, 0)


def test_entities_are_not_fetched(bench):
    secret = bench.folder / "secret.txt"
    secret.write_text("classified")
    doctype = f'<!DOCTYPE tmx [<!ENTITY e SYSTEM "{secret.as_uri()}">]><tmx '
    assert bench.load(tmx(unit("a &e;", "b"), SIZE).replace("<tmx ", doctype)) == (1, 0, 1)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.tmx", "", "it is empty"),
        ("a.tmx", "<html><body><p>Sign in</p></body></html>", "not a TMX file"),
        ("a.tmx", b"\x89PNG\x00\x01\x02", "not a text file"),
        ("a.tmx", tmx(unit("R&D", "F&E")), "none of its units"),
        ("a.sdltm", "not a database", "not a Trados memory"),
        ("a.csv", "Open the door,Tür öffnen\nClose it,Schließen\n", "--from and --to"),
        ("a.md", "# Only English", "one language"),
    ],
)
def test_what_is_no_memory_is_refused(bench, name, data, cause):
    with pytest.raises(DragomanError) as refusal:
        bench.load(data, name)
    assert re.search(f"{name}: .*{cause}", word(refusal.value.message, Front.TERMINAL))


@pytest.mark.parametrize("header", ['srclang="*all*"', 'creationtool="x"'])
def test_without_a_source_language_every_direction_is_direct(bench, header):
    three = SIZE.replace("</tu>", '<tuv lang="FR"><seg>Changer la taille</seg></tuv></tu>')
    turned = (
        '<tu><tuv xml:lang="de"><seg>Größe ändern</seg></tuv><tuv xml:lang="en"><seg>Change the size</seg></tuv></tu>'
    )
    assert bench.load(tmx(three, turned, header=header)) == (3, 1, 0)
    assert shown(bench.search("Größe ändern", ("de", "en"))) == [(100, "Change the size")]
    assert shown(bench.search("Changer la taille", ("fr", "de"))) == [(100, "Größe ändern")]


def test_languages_choose_a_pair(bench):
    three = SIZE.replace("</tu>", '<tuv xml:lang="fr-CA"><seg>Changer la taille</seg></tuv></tu>')
    bench.load(tmx(three), source_language="fr", target_language="de")
    assert shown(bench.search("Changer la taille", ("fr", "de"))) == [(100, "Größe ändern")]
    assert len(bench.entries()) == 1


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (
            '<bpt i="1" x="1"/>black<ept i="1"/> <bpt i="2" x="2"/>cat<ept i="2"/>',
            '<bpt i="1" x="2"/>chat<ept i="1"/> <bpt i="2" x="1"/>noir<ept i="2"/>',
            ("<1>black</1> <2>cat</2>", "<2>chat</2> <1>noir</1>"),
        ),
        (
            '<bpt i="1">&lt;b></bpt>black<ept i="1">&lt;/b></ept> <bpt i="2">&lt;i></bpt>cat<ept i="2">&lt;/i></ept>',
            '<bpt i="1">&lt;i></bpt>chat<ept i="1">&lt;/i></ept> <bpt i="2">&lt;b></bpt>noir<ept i="2">&lt;/b></ept>',
            ("<1>black</1> <2>cat</2>", "<2>chat</2> <1>noir</1>"),
        ),
        (
            '<it pos="begin">{\\b</it>See <ph>&lt;img alt="<sub>Go</sub>"></ph> <hi>now</hi>',
            '<bpt i="1">{}</bpt>Siehe <ph>&lt;img alt="<sub>Los</sub>"></ph>',
            ("<1/>See <2/> <3>now</3>", "<1/>Siehe <2/>"),
        ),
        (
            '<ph x="1">{count}</ph> of <ph x="2">{total}</ph>',
            'Von <ph x="1">{total}</ph> <ph x="2">{count}</ph>',
            ("<1/> of <2/>", "Von <2/> <1/>"),
        ),
        ("Hit", '<bpt i="1" type="Bold"/>Los<ept i="1"/>', ("Hit", "<1>Los</1>")),
        ("Type <![CDATA[<g0>]]>", "Tippe &lt;g0>", ("Type <g0>", "Tippe <g0>")),
    ],
)
def test_tags(bench, source, target, expected):
    bench.load(tmx(unit(source, target)))
    assert bench.pairs() == [expected]
    assert facts(exported_and_imported(bench)) == facts(bench)


def test_omegat_shortcuts_are_tags(bench):
    bench.load(
        tmx(unit("&lt;g0>Go&lt;/g0>&lt;br1/>on", "&lt;g0>Los&lt;/g0>"), header='creationtool="OmegaT" srclang="en"')
    )
    assert shown(bench.search("Go on")) == [(99, "Los", "tags")]


def test_each_tools_context_gives_101(bench):
    omegat = unit("One", "Eins", inside='<prop type="prev">A&lt;br0/></prop><prop type="next">B</prop>')
    trados = unit(
        "Two", "Zwei", inside='<prop type="x-Context">1, 2</prop><prop type="x-ContextContent">A |  | a | </prop>'
    )
    memoq = unit("Three", "Drei").replace("<seg>", '<prop type="x-context-pre">&lt;seg>A&lt;/seg></prop><seg>', 1)
    bench.load(tmx(omegat, trados, memoq))
    for source in ("One", "Two", "Three"):
        assert [bench.search(source, before=before, after="B")[0].score for before in "AX"] == [101, 100]


def test_authors_dates_fields_and_native_codes_reach_the_export(bench):
    history = ' tuid="7" creationid="ann" creationdate="20200102T030405Z" changeid="bo" changedate="20210102T030405Z"'
    bold = '<bpt i="1" x="1">&lt;b&gt;</bpt>Go<ept i="1">&lt;/b&gt;</ept>'
    bench.load(tmx(unit(bold, bold, history, '<note>Checked</note><prop type="x-Client">ACME</prop>')))
    (entry,) = exported_and_imported(bench).entries()
    assert (entry.created_by, entry.author, entry.date) == ("ann", "bo", datetime(2021, 1, 2, 3, 4, 5, tzinfo=UTC))
    assert entry.details == {
        "fields": [["x-Client", "ACME"]],
        "notes": ["Checked"],
        "attributes": {"tuid": "7"},
        "markup": [f"<seg>{bold}</seg>"] * 2,
    }


def test_an_edit_is_what_is_exported(bench):
    bench.load(tmx(unit("<ph/>Go", "<ph/>Los")))
    (entry,) = bench.entries()
    store.edit_entry(bench.library, entry.id, entry.source, Text.parse("<1/>Weiter"), "cy")
    (copied,) = exported_and_imported(bench).entries()
    assert (str(copied.target), copied.author) == ("<1/>Weiter", "cy")


words = st.text(st.sampled_from("ab <>&\"'\n\r\t\u00a0é弁😀]"), max_size=6)
lone_tags = st.sampled_from([TagKind.CONTENT, TagKind.BREAK, TagKind.ANCHOR])


@given(words, words, lone_tags, st.sampled_from(["", "bold", "line break", "page number"]), st.none() | words, words)
def test_confirmed_entries_round_trip(tmp_path_factory, one, other, kind, label, before, key):
    folder = tmp_path_factory.mktemp("library")
    pair = Tag(TagKind.OPEN, 1, label), Tag(TagKind.CLOSE, 1, label)
    source = Text.of([one, pair[0], "x", pair[1], other, Tag(kind, 2, label)])
    target = Text.of([Tag(kind, 2, label), other, pair[0], "y", pair[1]])
    with Library(folder) as library:
        bench = Bench(library, folder)
        remember(library, bench.id, source, target, "en", "de", before=before, key=key, author="A & B")
        (entry,) = exported_and_imported(bench).entries()
    assert (entry.source, entry.target, entry.context) == (source, target, Context(before, None, key))


def test_wordfast(bench):
    lines = [
        "%20200101~000000\t%User ID,AB\t%TU=00000003\t%EN-US\t%Wordfast TM v.546/00\t%DE-01\t%---",
        '20200102~030405\tAB\t0\tEN-US\t"R&\'26;D"&tA; a&t9;b\tDE-01\ta&t9;b &tA;"F&\'26;E"\tLaw',
        "xx200102~030405\tAB\t0\tEN-US\tDeleted\tDE-01\tGelöscht",
        "20200102~030405\tAB\t0\tEN-US\tCut short",
    ]
    assert bench.load("\r\n".join(lines).encode("utf-16"), "memory.txt") == (1, 0, 1)
    assert bench.pairs() == [('"R&D"<1/> a<2/>b', 'a<2/>b <1/>"F&E"')]
    assert (bench.entries()[0].author, bench.entries()[0].created) == ("AB", "20200102T030405Z")
    assert "line 4" in bench.notices[0]


def test_sdltm(bench):
    def segment(*parts):
        return f"<Segment><Elements>{''.join(parts)}</Elements></Segment>"

    def tag(kind):
        return f"<Tag><Type>{kind}</Type><Anchor>1</Anchor><AlignmentAnchor>1</AlignmentAnchor></Tag>"

    source, target = (
        segment(tag("Start"), f"<Text><Value>{word}</Value></Text>", tag("End")) for word in ("Go", "Los")
    )
    path = bench.folder / "100% #1.sdltm"
    with closing(sqlite3.connect(path)) as database:
        values = "".join(
            f"CREATE TABLE {kind}_attributes (translation_unit_id, attribute_id, value);"
            for kind in ("string", "numeric", "date")
        )
        database.executescript(f"""
            CREATE TABLE translation_memories AS SELECT 1 id, 'en-US' source_language, 'de-DE' target_language;
            CREATE TABLE translation_units AS SELECT 1 id, 1 translation_memory_id, '{source}' source_segment,
                '{target}' target_segment, 'ann' creation_user, '2020-01-02 03:04:05' creation_date,
                NULL change_user, NULL change_date;
            INSERT INTO translation_units VALUES (2, 1, '<broken', '', '', '', '', '');
            CREATE TABLE attributes AS SELECT 1 id, 'Client' name; {values}
            CREATE TABLE picklist_values AS SELECT 5 id, 1 attribute_id, 'ACME' value;
            CREATE TABLE picklist_attributes AS SELECT 1 translation_unit_id, 5 picklist_value_id;
        """)
    assert bench.load_file(path) == (1, 0, 1)
    (entry,) = bench.entries()
    assert bench.pairs() == [("<1>Go</1>", "<1>Los</1>")]
    assert (entry.author, entry.created, entry.details) == (
        "ann",
        "20200102T030405Z",
        {"fields": [["x-Client", "ACME"]]},
    )


def test_tables(bench):
    assert bench.load("German;English\nTür öffnen;Open the door\nLeer;\n".encode("utf-8-sig"), "a.csv") == (1, 0, 1)
    workbook = openpyxl.Workbook()
    for row in (("Open the door", "Tür öffnen"), ("Close the door", "Tür schließen")):
        workbook.active.append(row)
    workbook.save(bench.folder / "b.xlsx")
    assert bench.load_file(bench.folder / "b.xlsx", source_language="en", target_language="de") == (1, 1, 0)
    assert shown(bench.search("Open the door")) == [(100, "Tür öffnen")]


def test_a_table_that_begins_with_the_letters_of_a_zip_file(bench):
    assert bench.load("PKW;car\n", "a.csv", source_language="de", target_language="en") == (1, 0, 0)


def test_drafts_of_a_bilingual_file_stay_out(bench):
    units = "".join(
        f'<trans-unit id="{source}"><source>{source}</source><target{state}>{target}</target></trans-unit>'
        for source, target, state in [
            ("One", "Eins", ' state="final"'),
            ("Two", "Zwei", ' state="needs-review-translation"'),
            ("Three", "Drei", ""),
        ]
    )
    xliff = (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        f'<file original="a" source-language="en" target-language="de"><body>{units}</body></file></xliff>'
    )
    bench.load(xliff, "job.xlf")
    assert bench.pairs() == [("One", "Eins"), ("Three", "Drei")]
    assert "--drafts" in word(bench.notices[0], Front.TERMINAL)
    assert bench.load(xliff, "job.xlf", drafts=True) == (1, 2, 0)


@pytest.mark.parametrize("path", shared_files("tmx/*", "sdltm/*", "wordfast-txt/*"))
def test_real_memories_import_once_and_round_trip(bench, path):
    first = bench.load_file(path)
    assert first.skipped == (path.stem in ("okapi_okapi-confusion", "omegat_test-missingSource"))
    assert first.added or first.skipped
    assert bench.load_file(path).added == 0
    assert facts(exported_and_imported(bench)) == facts(bench)
    for entry in bench.entries()[:20]:
        assert "{}" not in entry.plain_source
        assert "&t" not in entry.plain_source
        found = bench.memories(entry[1:3]).search(entry.source, limit=20)
        assert entry.plain_target in [match.stored_target.plain for match in found if match.score >= 98]


@needs_shared
def test_real_variants_of_one_unit_are_kept_apart(bench):
    bench.load_file(SHARED / "files/tmx/omegat_test-multiple-tuv.tmx")
    assert shown(bench.search("Hello World!", ("en", "es-AR")))[0] == (100, "(es_AR) ¡Hola Mundo!")
    assert shown(bench.search("Hello World!", ("en", "es")))[0] == (100, "¡Hola Mundo!")
    assert [match.labels for match in bench.search("Hello World!", ("en", "fr-CA"))] == [("conflict",)] * 3
