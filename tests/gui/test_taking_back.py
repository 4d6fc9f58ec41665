from dragoman.gui.dialogs.review import ReviewDialog
from dragoman.projects.edits.comments import comments_on
from dragoman.projects.review.reviewing import review_table
from dragoman.projects.steps import undo
from tests.projects.mangling import Table


def test_only_clear_changes_are_chosen_and_the_repeats_are_offered(me):
    work = me.open(["Wait.", "Go home.", "Wait."])
    work.confirm(0, "Warten.")
    work.confirm(1, "Geh heim.")
    (path := me.folder / "back.docx").write_bytes(review_table(work.library, work.project))
    table = Table(path)
    table.type(0, "Bitte warten.")
    table.add_column(1, "Notes", {1: "Too informal"})
    table.type_below("Good work on the whole.")
    me.will_choose(table.save())
    me.command("take back")
    me.until(lambda: isinstance(me.dialog, ReviewDialog) and me.dialog.cards.count())
    assert [card.badge.name for card in me.dialog.cards.cards] == ["Not accepted", "Belongs to no segment", "Accepted"]
    me.press("Space", "Space")
    me.click("Accept 2 changes")
    me.rest()
    assert work.targets == ["Bitte warten.", "Geh heim.", "Warten."]
    assert [comment.text for comment in comments_on(work.library, work.ids[1])] == ["Too informal"]
    assert "Repeats that now differ: segment 3" in me.window.banner.lines[-1]
    me.window.banner.take_offer()
    me.rest()
    assert work.targets[2] == "Bitte warten."


def test_an_update_shows_the_earlier_translation_and_the_work_that_has_gone(me):
    work = me.open(["Tighten the nut to 12 Nm.", "Wear gloves.", "End"])
    work.type(0, "Mutter mit 12 Nm anziehen.")
    work.type(1, "Handschuhe tragen.")
    me.will_choose(work.file("b.txt", ["Tighten the nut to 18 Nm.", "End"]))
    me.command("new version")
    me.until(lambda: me.bench.panels.matches.suggestions)
    assert me.bench.panels.matches.suggestions[0].target.plain == "Mutter mit 12 Nm anziehen."
    me.until(lambda: "work on 1 segment has no place" in " ".join(me.window.banner.lines))
    me.rest()
    me.will_choose(work.file("letter.txt", ["Dear Sir"]))
    me.command("new version")
    me.until(lambda: "another document" in " ".join(me.window.banner.lines))
    assert work.document.name == "b.txt"
    me.window.banner.take_offer()
    me.rest()
    assert work.sources == ["Dear Sir"]


def test_the_cursor_stays_in_its_segment_through_a_new_version_and_its_undoing(me):
    work = me.open(["Read this first.", "Frost can destroy the housing.", "Drain the pump.", "End"])
    me.press("Down")
    me.type("Frost kann")
    me.will_choose(work.file("a.txt", ["Frost can destroy the housing.", "Drain the pump.", "End"]))
    me.command("new version")
    me.rest()
    me.type(" schaden")
    me.bench.session.save()
    assert work.targets == ["Frost kann schaden", "", ""]
    for _ in range(2):
        undo(me.library, work.project.id)
    me.until(lambda: len(me.grid.segments.all.ids) == 4)
    assert (me.grid.at, me.shown) == (1, "Frost kann")
