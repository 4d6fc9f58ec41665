import pytest

from dragoman.memory.store import list_memories
from dragoman.operations import memories
from dragoman.operations.context import JobContext
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError


@pytest.mark.parametrize("is_imported", [False, True])
def test_a_memory_is_searched_by_its_name_or_as_a_file(tmp_path, is_imported):
    path = tmp_path / "pumps.csv"
    path.write_text("en,de\nClose the 3 valves.,Schließen Sie die 3 Ventile.\n", "utf-8")
    with JobContext() as context:
        if is_imported:
            memories.import_memory(context, "Pumps", path)
        sources = [Text("Close the 5 valves."), Text("Good morning")]
        found, unmatched = memories.search_memory(context, "Pumps" if is_imported else path, sources)
        assert [each.name for each in list_memories(context.library)] == (["Pumps"] if is_imported else [])
    assert [str(match.target) for match in found.matches] == ["Schließen Sie die 5 Ventile."]
    assert unmatched.matches == []


def test_a_failed_import_leaves_no_new_memory(tmp_path):
    (path := tmp_path / "empty.tmx").touch()
    with JobContext() as context:
        with pytest.raises(DragomanError) as failure:
            memories.import_memory(context, "Pumps", path)
        assert (failure.value.code, list_memories(context.library)) == ("memory.empty-file", [])
