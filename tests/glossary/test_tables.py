import csv
from pathlib import Path

import openpyxl
import pytest

from dragoman.formats import archive
from dragoman.glossary.columns import ColumnRole, GlossaryColumn
from dragoman.glossary.concepts import Case, TermStatus
from dragoman.glossary.exporting import export_glossary
from dragoman.glossary.files import ImportChoices, preview_glossary
from dragoman.glossary.importing import import_glossary
from dragoman.glossary.store import all_concepts
from dragoman.projects.intake.starting import preview_files
from dragoman.text.table_languages import language_columns
from dragoman.text.tables import read_tables
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Front, word

PAIRS = [[("en", "size"), ("de", "Größe")], [("en", "door"), ("de", "Tür")]]
JOB = {"source": "en", "target": "de"}


def terms(concepts):
    return [[(term.language, term.text) for term in concept.terms] for concept in concepts]


def statuses(concepts):
    return {term.text: term.status for concept in concepts for term in concept.terms}


def workbook(path, merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_any_separator_and_encoding(imported, write, separator, encoding):
    text = "English,German\r\nsize,Größe\r\ndoor,Tür\r\n".replace(",", separator)
    assert terms(imported(write(text.encode(encoding)))) == PAIRS


@pytest.mark.parametrize(
    "above",
    [
        "en,de",
        "EN,DE",
        "eng,ger",
        "eng,deu",
        "Englisch,Deutsch",
        "English term,Term (de)",
        "Source (English),Target language: German",
        "Acme glossary, version 3\n\nen,de",
        "Client:,Acme\nDate:,May\n,,\nEnglish,German,,",
        "sep=,\nen,de",
    ],
)
def test_headers_name_the_languages(imported, write, above):
    assert terms(imported(write(f"{above}\nsize, Größe \n\n,\ndoor,Tür"))) == PAIRS


@pytest.mark.parametrize(
    ("heading", "language"),
    [("dut", "nl"), ("nld", "nl"), ("pt_BR", "pt-BR"), ("English_United_Kingdom", "en-GB"), ("id", "id"), ("NO", "no")],
)
def test_spellings_of_a_language(imported, write, heading, language):
    assert terms(imported(write(f"de,{heading}\nHaus,huis"))) == [[("de", "Haus"), (language, "huis")]]


def test_other_columns_are_not_languages(imported, write):
    [concept] = imported(write("ID,No,en,de,pos,ref,Source,English ID\nT-1,1,size,Größe,noun,a,Duden,7"))
    assert terms([concept]) == PAIRS[:1]
    assert [field.name for field in concept.fields] == ["ID", "No", "pos", "ref", "Source"]


@pytest.mark.parametrize("above", ["", "Source,Target\n", "Term,Translation\n", "Our terms\n", "English,Translation\n"])
def test_the_job_settles_two_unnamed_columns(imported, write, above):
    path = write(f"{above}size,Größe\ndoor,Tür\n")
    assert terms(imported(path, **JOB)) == PAIRS
    with pytest.raises(DragomanError) as refusal:
        imported(path)
    assert "--to" in word(refusal.value.message, Front.TERMINAL)


@pytest.mark.parametrize("first", ["cat,Katze", "car,Auto", "key,Taste", "German,Deutsch", "date,Datum", "no,nein"])
def test_an_entry_is_not_taken_for_a_header(imported, write, first):
    assert len(imported(write(f"{first}\nsize,Größe\nit,es\nterm,Begriff\n"), **JOB)) == 4


def test_three_unnamed_columns_are_ambiguous(imported, write):
    path = write("size,taille,Größe\ndoor,porte,Tür\n")
    with pytest.raises(DragomanError) as refusal:
        imported(path, **JOB)
    assert "--columns" in word(refusal.value.message, Front.TERMINAL)
    assert terms(imported(path, headings=["en", "-", "de"])) == PAIRS


def test_omegat_glossary(imported, write):
    text = '# Glossary in tab-separated format\n"smart" phone\tHandy\ta comment\nsize, big\tGröße\tanother\n'
    concepts = imported(write(text, "glossary.txt"), **JOB)
    assert terms(concepts) == [[("en", '"smart" phone'), ("de", "Handy")], [("en", "size, big"), ("de", "Größe")]]
    assert concepts[0].value_of("note") == "a comment"


def test_quoted_cells_are_kept_as_they_are(imported, write):
    [concept] = imported(write('en,de,note\n"a ""b"" , c" ,d,"one\ntwo"\n'))
    assert (concept.terms[0].text, concept.fields[0].value) == ('a "b" , c', "one\ntwo")


def test_an_open_quotation_mark_is_reported_with_its_line(imported, write):
    with pytest.raises(DragomanError, match="line 3: a quotation mark"):
        imported(write('en,de\nsize,Größe\n"door,Tür\nkey,Taste\n'))


def test_a_shifted_row_is_reported_and_the_rest_is_read(write):
    preview = preview_glossary(write("en,de\nsize,Größe\nnut, hex,Mutter\ndoor,Tür\n"), ImportChoices())
    assert (terms(preview.concepts), preview.skipped) == (PAIRS, ["line 3: it has more cells than the header"])


@pytest.mark.parametrize(
    "table",
    [
        "en,de,Status\nscreen,Bildschirm,Preferred\nscreen,Schirm,DEPRECATED",
        "de,en,Status\nBildschirm,screen,preferred\nSchirm,screen,forbidden",
        "en,de,Forbidden\nscreen,Bildschirm,no\nscreen,Schirm,yes",
        "en,de,Forbidden terms\nscreen,Bildschirm,Schirm",
        "en,German (do not use),German (preferred)\nscreen,Schirm,Bildschirm",
        "Source term,Approved translation,Forbidden translation\nscreen,Bildschirm,Schirm",
        "en,de,Status\nscreen,Bildschirm|Schirm,approved|forbidden",
        "English,Term_Info,German,Term_Info,German,Term_Info\nscreen,Exact,Schirm,HalfPrefix;NonTerm,Bildschirm,",
        "Concept ID,Language,Term,Status\n1,en,screen,\n1,de,Schirm,forbidden\n1,de,Bildschirm,",
    ],
)
def test_ways_to_forbid_a_term(imported, write, table):
    expected = {"screen": TermStatus.PREFERRED, "Bildschirm": TermStatus.PREFERRED, "Schirm": TermStatus.FORBIDDEN}
    assert statuses(imported(write(table), **JOB)) == expected


@pytest.mark.parametrize(
    "table",
    [
        "en,de,Status\nAcme,,do not translate",
        "en,de,DNT\nAcme,,x",
        "en,de\nAcme,[DNT]",
        "en,de,Note\nAcme,-,Don't translate",
    ],
)
def test_ways_to_say_do_not_translate(imported, write, table):
    assert statuses(imported(write(table))) == {"Acme": TermStatus.DO_NOT_TRANSLATE}


def test_a_list_of_names(imported, write):
    names = imported(write("Acme\nAcme Cloud\n"), headings=["en: do not translate"])
    assert statuses(names) == {"Acme": TermStatus.DO_NOT_TRANSLATE, "Acme Cloud": TermStatus.DO_NOT_TRANSLATE}


def test_a_definition_is_not_taken_for_a_translation(imported, write):
    assert terms(imported(write("Term,Definition\nsize,How big it is"), **JOB)) == [[("en", "size")]]


def test_subject_definition_and_case(imported, write):
    [concept] = imported(write("Domain;en;de;English definition;Case sensitive\nIT;Word;Word;An editor;yes"))
    assert (concept.subject, concept.definition, concept.terms[0].case) == ("IT", "An editor", Case.EXACT)


def test_languages_named_row_by_row(imported, write):
    path = write("sourceLang,targetLang,sourceString,targetString\nen,de,size,Größe\nen,fr,door,porte")
    assert terms(imported(path)) == [PAIRS[0], [("en", "door"), ("fr", "porte")]]
    with pytest.raises(DragomanError, match="several languages"):
        language_columns(read_tables(path.name, path.read_bytes())[0], "en", "de")


def test_workbook_with_a_title_a_cover_sheet_numbers_and_merged_cells(imported, tmp_path):
    rows = [["Acme"], [], [None, "English", "German"], [None, "door", "Tür"], [None, None, "Tor"], [None, 404, 1.5]]
    path = workbook(tmp_path / "terms.xlsx", ["B4:B5"], Cover=[["Made by", "us"]], Terms=rows)
    expected = [PAIRS[1], [("en", "door"), ("de", "Tor")], [("en", "404"), ("de", "1.5")]]
    assert terms(imported(path, **JOB)) == expected


def test_a_preview_shows_what_is_open_and_takes_corrections(write):
    path = write("A,B,C\nsize,Größe,gold\ndoor,Tür,gold\n")
    preview = preview_glossary(path, ImportChoices())
    assert "--columns" in word(preview.problem, Front.TERMINAL)
    assert len(preview.sheets[0][1]) == 3
    columns = [
        GlossaryColumn(ColumnRole.TERM, "en"),
        GlossaryColumn(ColumnRole.TERM, "de"),
        GlossaryColumn(ColumnRole.FIELD, "de", "status"),
    ]
    preview = preview_glossary(path, ImportChoices(header=True, columns=columns))
    assert (preview.problem, terms(preview.concepts), preview.unknown_statuses) == (None, PAIRS, {"gold": 2})


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_term_like_a_formula_stays_text(library, imported, write, tmp_path, suffix):
    concepts = imported(write("en,de,=A1\n=1+1,@home,+49\n-ing,''=x,a\\|b\npipe \\| bar,Strich,"))
    path = tmp_path / f"out{suffix}"
    export_glossary(library, concepts[0].glossary_id, path)
    if suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(file) for cell in row)
    else:
        cells = [cell for row in openpyxl.load_workbook(path).active for cell in row if cell.value]
        assert {cell.data_type for cell in cells} == {"s"}
    assert terms(concepts)[0] == [("en", "=1+1"), ("de", "@home")]
    assert imported(path) == concepts


LIST = "hard disk,Festplatte\nscrew,Schraube\npower supply,Netzteil\nwarning light,Warnleuchte\n"


@pytest.mark.parametrize("choices", [{}, {"target": "de"}, {"source": "de", "target": "en"}])
def test_the_text_shows_the_languages_of_a_longer_list(library, glossary, write, choices):
    glossary_id, notices = glossary(), []
    import_glossary(library, glossary_id, write(LIST), notify=notices.append, **choices)
    assert terms(all_concepts(library, glossary_id))[0] == [("en", "hard disk"), ("de", "Festplatte")]
    assert "look like English and German" in notices[0]


@pytest.mark.parametrize(
    "above",
    ["SL,TL", "ST term,TT term", "From,To", "Language 1,Language 2", "Term,Equivalent", "Column1,Column2\nen,de"],
)
def test_headings_that_only_name_the_sides(imported, write, above):
    assert terms(imported(write(f"{above}\nsize,Größe\ndoor,Tür\n"), **JOB)) == PAIRS


@pytest.mark.parametrize(
    "table",
    [
        "size,Größe,EN,DE\ndoor,Tür,EN,DE",
        "CID,TID,en,TID,de\nab,tx,size,ty,Größe\ncd,tu,door,tv,Tür",
        "English term,Approved German term\nsize,Größe\ndoor,Tür",
        "English,Term_Info,German,Term_Info\nsiz|e,Custom,Größ|e*,Custom\ndoor,,Tür,",
    ],
    ids=["DeepL", "Phrase", "language in the middle", "memoQ"],
)
def test_other_tools_tables(imported, write, table):
    assert terms(imported(write(table))) == PAIRS


def test_a_later_entry_with_a_note_is_no_header(imported, write):
    assert len(imported(write("size,Größe,\ntext,Text,see note\ndoor,Tür,\nword,Wort,usage\n"), **JOB)) == 4


def test_a_translation_that_is_still_to_come_is_no_term(imported, write):
    concepts = imported(write("en,de\nsize,TBD\ndoor,#N/A\nN/A,n/a\n"))
    assert terms(concepts) == [[("en", "size")], [("en", "door")], [("en", "N/A"), ("de", "n/a")]]


def test_an_unnamed_column_is_the_jobs_other_language(write):
    [table] = read_tables("a.csv", "Begriff,English\nGröße,size\n".encode())
    assert language_columns(table, "en", "de") == {0: "de", 1: "en"}
    assert language_columns(table, "en-GB", "en") == {0: "en-GB", 1: "en"}


@pytest.mark.parametrize("name", ["terms.xls", "terms.ods"])
def test_workbooks_that_libreoffice_saved(imported, name):
    assert terms(imported(Path(__file__).with_name("samples") / name)) == PAIRS


def test_a_workbook_past_the_limits_is_not_opened_to_see_if_it_is_a_glossary(tmp_path, monkeypatch):
    paths = [tmp_path / "manual.txt", tmp_path / "terms.xlsx"]
    paths[0].write_text("Switch the pump off before you open the valve.", encoding="utf-8")
    workbook = openpyxl.Workbook()
    for row in (("English", "German"), ("pump", "Pumpe")):
        workbook.active.append(row)
    workbook.save(paths[1])
    assert preview_files(paths).glossaries == paths[1:]
    monkeypatch.setattr(archive, "MAX_MEMBER_BYTES", 100)
    assert preview_files(paths).glossaries == []
