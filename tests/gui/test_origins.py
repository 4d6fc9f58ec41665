"""Where a draft's words came from: the rule, and its marks in the real window."""

from dragoman.assistance.word_origins import DraftSources, word_origins
from dragoman.glossary.importing import import_glossary
from dragoman.gui.editor.model import GridColumn
from dragoman.library import preferences
from dragoman.library.rows import update
from dragoman.projects.resources import written_glossary
from dragoman.projects.steps import target_columns
from dragoman.text.tagged import Text

MATCH, DRAFT = "Prüfen Sie jede Woche das kleine Ventil.", "Prüfen Sie jeden Monat das kleine Laufrad."
SOURCES = DraftSources(DRAFT, MATCH, ((34, 41),))


def origins(target, sources=SOURCES):
    return [(target[start:end], origin.name) for start, end, origin in word_origins(target, sources)]


def test_words_are_the_matchs_the_glossarys_or_the_models():
    assert origins(DRAFT) == [
        ("Prüfen Sie", "MATCH"),
        ("jeden Monat", "MODEL"),
        ("das kleine", "MATCH"),
        ("Laufrad", "GLOSSARY"),
    ]
    assert origins(DRAFT, DraftSources(DRAFT)) == [(DRAFT[:-1], "MODEL")]


def test_typed_words_have_no_origin():
    assert origins("Prüfen Sie jeden zweiten Monat das kleine Rad.")[1:] == [
        ("jeden", "MODEL"),
        ("Monat", "MODEL"),
        ("das kleine", "MATCH"),
    ]
    assert origins("Einmal im Monat ist die Pumpe anzusehen.") == origins("") == []


def test_exchanged_words_and_scripts_without_spaces_are_new():
    assert "MODEL" in dict(origins("von B nach A", DraftSources("von B nach A", "von A nach B"))).values()
    assert origins("每月检查阀门", DraftSources("每月检查阀门", "每周检查阀门"))[1] == ("月", "MODEL")


def test_the_marks_show_are_explained_and_go_with_typing_and_confirming(me):
    work = me.open(["Check the small valve every week.", "Check the small impeller every month.", "End."])
    glossary = written_glossary(me.library, work.project)
    import_glossary(me.library, glossary, work.file("terms.csv", "en,de\nimpeller,Laufrad\n"))
    with me.library.transaction():
        drafted = target_columns(Text(DRAFT)) | {"status": "draft", "origin": "repair", "match": 60}
        update(me.library, "segments", work.ids[1], drafted)
    work.confirm(0, MATCH)
    me.window.open_project(work.project.id)

    def marked():
        row = me.grid.segments.row_at(1)
        return [me.grid.session.target_of(row).plain[start:end] for start, end, _ in me.grid.origins.marked(row)]

    def picture():
        return me.grid.viewport().grab(me.grid.visualRect(me.grid.segments.index(1, GridColumn.TARGET))).toImage()

    me.until(lambda: marked() == ["jeden Monat", "Laufrad"])
    with_marks = picture()
    for is_on in (False, True):
        preferences.WORD_ORIGINS.set(is_on)
        me.bench.origin_lookups.restart()
        me.until(lambda is_on=is_on: bool(marked()) == is_on)
        assert (picture() == with_marks) == is_on
    me.click_row(1)
    assert "Framed words are new" in me.bench.status.segment.text()
    me.select(me.grid.target, "Monat")
    me.type("Tag")
    assert marked() == ["jeden", "Laufrad"]
    me.grid.session.save()
    me.bench.origin_lookups.restart()
    me.grid.origins.keep_only([])
    me.until(lambda: marked() == ["jeden", "Laufrad"])
    me.press("Ctrl+Return")
    assert marked() == []
