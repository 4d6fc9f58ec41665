import pytest

from dragoman.glossary.store import list_glossaries
from dragoman.operations import glossaries
from dragoman.operations.context import JobContext
from dragoman_messages.errors import DragomanError


@pytest.mark.parametrize("is_imported", [False, True])
def test_terms_are_found_by_a_glossarys_name_or_in_its_file(tmp_path, is_imported):
    path = tmp_path / "pumps.csv"
    path.write_text("en,de\nvalve,Ventil\npump,Pumpe\n", "utf-8")
    with JobContext() as context:
        if is_imported:
            glossaries.import_glossary(context, "Pumps", path)
        hits = glossaries.find_terms(context, "Pumps" if is_imported else path, "Close both valves.", "en", "de")
        assert [each.name for each in list_glossaries(context.library)] == (["Pumps"] if is_imported else [])
    assert [(hit.span, hit.preferred.text) for hit in hits] == [((11, 17), "Ventil")]


def test_a_failed_import_leaves_no_new_glossary(tmp_path):
    (path := tmp_path / "empty.tbx").touch()
    with JobContext() as context:
        with pytest.raises(DragomanError) as failure:
            glossaries.import_glossary(context, "Pumps", path)
        assert (failure.value.code, list_glossaries(context.library)) == ("glossary.empty-file", [])
