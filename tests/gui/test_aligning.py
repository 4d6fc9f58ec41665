from dragoman.bitext.pairs import PairState
from dragoman.gui.bitext.view import AlignmentDialog
from dragoman.memory import store
from dragoman.projects.resources import attached_memories
from tests.bitext.texts import ENGLISH, GERMAN, OUTDATED, RECIPE, written


def choose(me, target):
    me.dialog.files[0].setText(str(written(me.folder / "manual.md", ENGLISH)))
    me.dialog.files[1].setText(str(written(me.folder / "de.html", target)))
    me.press("Return")
    me.rest()


def test_an_alignment_is_corrected_by_keys_and_closing_loses_nothing(me):
    me.command("align past")
    choose(me, RECIPE)
    assert "does not look like a translation" in me.message
    choose(me, OUTDATED)
    view = me.dialog
    assert isinstance(view, AlignmentDialog)
    pairs = view.bitext.pairs
    me.press("Ctrl+J")
    assert (len(pairs[0].sources), pairs[0].state) == (2, PairState.DOUBTFUL)
    me.press("Ctrl+T", "Alt+Down")
    assert [len(pair.targets) for pair in pairs[:2]] == [0, 2]
    me.press("Alt+Up", "Ctrl+Return", "Ctrl+Return", "Del")
    assert [pair.state for pair in pairs[:4]] == [PairState.CONFIRMED] * 2 + [PairState.UNPAIRED] * 2
    me.press("Ctrl+Z", "F8", "F2", "Ctrl+A")
    me.type(corrected := GERMAN[7].replace("25 ", "25\u00a0"))
    me.press("Ctrl+Return", "F8")
    assert "No row is doubtful" in me.message
    assert view.summary.text() == "English → German: 12 pairs, 0 doubtful, 3 confirmed"
    me.press("Esc")
    assert me.dialog.windowTitle() == "Save your corrections?"
    me.press("Esc")
    assert me.dialog is view
    me.press("Esc", "Return")
    me.until(lambda: not me.dialog)
    entries = store.read_entries(me.library, store.browse(me.library, store.get_memory(me.library, "manual").id))
    assert {entry.plain_source: entry.plain_target for entry in entries} == dict(
        zip(ENGLISH, [*GERMAN[:7], corrected, *GERMAN[8:]], strict=True)
    )
    assert not any(entry.is_doubtful for entry in entries)


def test_rows_fit_their_text_and_the_open_project_is_offered_the_new_memory(me):
    work = me.open(ENGLISH)
    me.command("align past")
    choose(me, OUTDATED)
    me.dialog.resize(800, 600)
    me.until(lambda: me.dialog.width() == 800 and me.dialog.table.rowHeight(0) < 80)
    me.press("Ctrl+S")
    me.until(lambda: "Saved in manual" in me.message)
    me.press("Esc")
    me.until(lambda: not me.dialog)
    me.click("Attach it")
    assert [each.name for each in attached_memories(me.library, work.project.id)] == ["job", "manual"]


def test_from_the_memories_into_the_chosen_one_and_into_tmx(me):
    store.create_memory(me.library, "ACME")
    me.click("Memories")
    manager = me.dialog
    me.click("Align documents")
    choose(me, OUTDATED)
    me.will_choose(me.folder / "out.tmx")
    me.click("Save as TMX")
    me.rest()
    assert (me.folder / "out.tmx").read_text(encoding="utf-8").count("<tu ") == 11
    assert "1 doubtful pair apart in out.doubtful.tmx" in me.message
    me.dialog.sure_only.setChecked(True)
    me.press("Ctrl+S")
    me.until(lambda: "Saved in ACME: 11 added" in me.message)
    me.press("Del", "Esc")
    me.click("Discard")
    me.rest()
    assert me.dialog is manager
    assert len(manager.entries.ids) == 11
