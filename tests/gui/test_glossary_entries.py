from PySide6.QtWidgets import QPushButton

from dragoman.glossary import store
from dragoman.glossary.importing import import_glossary
from tests.glossary.test_termbases import TBX_2


def opened(me, name, content):
    """The manager, on a glossary that holds the file."""
    (path := me.folder / name).write_text(content, encoding="utf-8")
    glossary = store.create_glossary(me.library, "terms").id
    import_glossary(me.library, glossary, path)
    me.click("Glossaries")
    me.rest()
    return glossary


def test_each_field_of_a_rich_entry_is_edited_where_it_stands(me):
    second = '<langSet xml:lang="de"><descrip type="definition">Zeigt es</descrip>'
    glossary = opened(me, "terms.tbx", TBX_2.replace('<langSet xml:lang="de">', second))
    me.click("Edit")
    boxes = {box.accessibleName(): box for box in me.dialog.findChildren(type(me.dialog.fields["note"]))}
    boxes["Definition (English)"].setText("Shows all")
    boxes["Definition (German)"].setText("Zeigt alles")
    boxes["Note (Bildschirm)"].clear()
    me.click("Save")
    [concept] = store.all_concepts(me.library, glossary)
    definitions = concept.fields_named("definition").items()
    assert [(place.language, each.value, len(each.fields)) for place, each in definitions] == [
        ("en", "Shows all", 1),
        ("de", "Zeigt alles", 0),
    ]
    assert (concept.value_of("note"), concept.subject) == ("", "Hardware")


def test_an_import_says_what_it_changed(me):
    glossary = opened(me, "old.csv", "en,de,Status\nplug,Stecker,\n")
    (new := me.folder / "new.csv").write_text("en,de,Status\nplug,Kontakt,preferred\n", encoding="utf-8")
    me.will_choose(new)
    me.click("Import")
    me.rest()
    me.dialog.into.choose(glossary)
    me.click("Import")
    me.rest()
    assert "1 updated" in me.message
    me.click("Show the changes")
    assert me.dialog.windowTitle() == "What the import changed"


def test_no_button_is_clipped_in_the_narrowest_window(me):
    opened(me, "terms.csv", "en,de\nplug,Stecker\n")
    me.dialog.resize(1, 500)
    me.rest()
    buttons = [each for each in me.dialog.findChildren(QPushButton) if each.isVisible()]
    assert "Extract terms…" in [each.text() for each in buttons]
    assert [each.text() for each in buttons if each.width() < each.sizeHint().width()] == []
