import pytest

from dragoman.memory.confirmations import forget_project
from dragoman.memory.taking_back import change_entries, restore_entries
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from tests.memory.helpers import tmx, unit


@pytest.mark.parametrize("texts", [None, (Text("Shut the valve."), Text("Zu."))])
def test_an_entry_comes_back_whole_with_its_copies_and_is_found_again(bench, texts):
    bench.load(tmx(unit("Open the valve.", "Auf.", ' creationid="anna"', "<note>Old</note>")))
    entry_id = bench.add("Open the valve.", "Auf.", before="Wait.")
    bench.add("Open the valve.", "Öffnen.", before="Stop.")
    memories, before = bench.memories(), bench.entries()
    name, copies = memories.copies_of(entry_id)
    assert (name, len(copies)) == ("client", 2)
    changes = change_entries(bench.library, copies, texts)
    assert [match.target.plain for match in memories.search(Text("Open the valve."))] == ["Öffnen."]
    restore_entries(bench.library, changes)
    assert bench.entries() == before
    assert len(memories.search(Text("Open the valve."))) == 2


def test_nothing_is_changed_or_brought_back_over_later_work_or_a_purge(bench):
    bench.add("Open.", "Auf.", project_id=7, segment_id=1)
    (shown,) = bench.entries()
    change_entries(bench.library, [shown], (shown.source, Text("Öffnen.")))
    with pytest.raises(DragomanError, match="meanwhile"):
        change_entries(bench.library, [shown], None)
    deleted = change_entries(bench.library, bench.entries(), None)
    bench.add("Open.", "Aufmachen.", project_id=7, segment_id=1)
    with pytest.raises(DragomanError, match="cannot be taken back"):
        restore_entries(bench.library, deleted)
    forget_project(bench.library, 7)
    with pytest.raises(DragomanError, match="cannot be taken back"):
        restore_entries(bench.library, deleted)
    assert bench.entries() == []
