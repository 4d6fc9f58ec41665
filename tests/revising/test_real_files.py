"""Random edits to real files, delivered as tracked changes. Rejecting them must give back what came in."""

import pytest
from lxml import etree

from dragoman.formats.reading import read_bytes, read_file
from tests.formats.other_readers import needs_libreoffice, run_macro
from tests.revising.reviser import ME, W, delivered, members, spelt_targets
from tests.support import SHARED, needs_shared, shared_files

_LARGE = 60_000  # bytes; the larger files are left to benchmarks/revising.py
_MACRO = """
Sub Settle(folder)
    Dim hidden(0) As New com.sun.star.beans.PropertyValue, flat(0) As New com.sun.star.beans.PropertyValue
    hidden(0).Name = "Hidden" : hidden(0).Value = True
    flat(0).Name = "FilterName" : flat(0).Value = "OpenDocument Text Flat XML"
    On Error Resume Next
    For Each path In createUnoService("com.sun.star.ucb.SimpleFileAccess").getFolderContents(folder, False)
        document = StarDesktop.loadComponentFromURL(path, "_blank", 0, hidden())
        command = IIf(InStr(path, ".accept."), ".uno:AcceptAllTrackedChanges", ".uno:RejectAllTrackedChanges")
        frame = document.CurrentController.Frame
        createUnoService("com.sun.star.frame.DispatchHelper").executeDispatch(frame, command, "", 0, Array())
        document.storeToURL(path & ".fodt", flat())
        document.close(True)
    Next
    StarDesktop.terminate()
End Sub
"""


def settled_by_libreoffice(files, folder):
    """Have LibreOffice accept all changes in files named *.accept.docx and reject them in others. Return their text."""
    (work := folder / "files").mkdir()
    for name, data in files.items():
        (work / name).write_bytes(data)
    run_macro(folder / "profile", _MACRO, "Settle", work, seconds=1800)
    texts = {}
    for name in files:
        root = etree.parse(work / f"{name}.fodt", etree.XMLParser(huge_tree=True))
        etree.strip_elements(root, "{*}binary-data", "{*}annotation", "{*}desc", "{*}title", with_tail=False)
        texts[name] = ["".join("".join(each.itertext()).split()) for each in root.iter("{*}p", "{*}h")]
    return texts


@pytest.mark.parametrize("path", shared_files("sdlxliff/*", "mqxliff/*"))
def test_a_bilingual_file_rejects_to_what_came_in(path):
    if path.stat().st_size > 4 * _LARGE:
        pytest.skip("left to the benchmark")
    original = read_file(path)
    language = original.target_language or "de"
    plain, tracked = delivered(original, language)
    if not tracked.is_tracked:
        assert tracked.data == plain
        return
    accepted = [[unit.target for unit in read_bytes(path.name, data).units] for data in (plain, tracked.data)]
    assert accepted[0] == accepted[1]
    assert any("[+" in target for target in spelt_targets(tracked.data))
    before, after = (
        [it for it in spelt_targets(data, ME.name) if it.strip()] for data in (original.data, tracked.data)
    )
    assert [target for target in after if target in before or not target.startswith("<")] == before


@pytest.mark.parametrize("path", shared_files("docx/pandoc*", "docx/powertools_R*", "docx/okapi_t*", "docx/oxmlsdk*"))
def test_a_word_file_rejects_to_what_came_in(path):
    if path.stat().st_size > _LARGE:
        pytest.skip("left to the benchmark")
    original = read_file(path)
    _, tracked = delivered(original, "en", most=12, moves_tags=False)

    def text(data):
        root = etree.fromstring(next(each for each in members(data, ".xml") if b":body>" in each))
        ours = [each for each in root.iter(f"{W}ins") if each.get(f"{W}author") == ME.name]
        inserted = {each for mark in ours for each in mark.iter()}
        texts = (paragraph.iter(f"{W}t", f"{W}delText") for paragraph in root.iter(f"{W}p"))
        return ["".join(it.text or "" for it in some if it not in inserted) for some in texts]

    assert text(tracked.data) == text(original.data)


@needs_shared
@needs_libreoffice
def test_libreoffice_rejects_to_what_came_in_and_accepts_to_the_revision(tmp_path):
    files = {}
    for name in ("okapi_docxtest", "pandoc_notes"):
        original = read_file(SHARED / "files" / "docx" / f"{name}.docx")
        plain, tracked = delivered(original, "en", moves_tags=False)
        files |= {f"came.{name}.docx": original.data, f"revised.accept.{name}.docx": plain}
        files |= {f"tracked.{name}.docx": tracked.data, f"tracked.accept.{name}.docx": tracked.data}
    texts = list(settled_by_libreoffice(files, tmp_path).values())
    came, revised, rejected, accepted = (texts[at::4] for at in range(4))
    assert rejected == came != revised == accepted
