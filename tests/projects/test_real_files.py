import pytest

from dragoman.formats.export import translated_bytes
from dragoman.formats.reading import read_bytes, read_file
from dragoman.pipeline.files.file_segments import open_segments, segments_of, translations_of
from dragoman.pipeline.job import Draft, EngineChoice, Job
from dragoman.pipeline.pseudo import pseudo
from dragoman.projects.delivery.exporting import export_project
from dragoman.projects.delivery.translations import translated
from dragoman.projects.drafts.pretranslation import pretranslate
from dragoman.projects.files import ExportKind
from dragoman.projects.intake.adding import add_file, update_file
from dragoman.projects.project import create_project
from dragoman.projects.review.reviewing import Returned, read_returned
from tests.support import ROOT

SAMPLES = [ROOT / "examples/manual.docx", *sorted((ROOT / "tests/formats/samples").glob("*.*"))]


def texts(name, data, language):
    return [(unit.source.plain, unit.target and unit.target.plain) for unit in read_bytes(name, data, language).units]


def assert_goes_through_a_project(library, folder, path):
    original = read_file(path)
    source, target = (original.bilingual and original.source_language) or "en", original.target_language or "de"
    project = create_project(library, "job", Job(source, target, EngineChoice.PSEUDO))
    document = add_file(library, project, path)
    assert not any("trial delivery" in warning for warning in document.warnings)
    pretranslate(library, project)
    sent = [
        export_project(library, project, folder, kind=kind).outcomes[0]
        for kind in (ExportKind.XLIFF, ExportKind.REVIEW)
    ]
    updated = update_file(library, project, document, path)
    assert (updated.changed, updated.added, updated.removed) == (0, 0, 0)
    assert [read_returned(library, project, each) for each in sent] == [Returned(), Returned()]

    original = read_file(path, target)
    rows = segments_of(original, source)
    for row, segment in open_segments(rows):
        row.draft = Draft(pseudo(segment.source))
    in_one_go = translated_bytes(original, translations_of(rows), source, target)
    assert texts(path.name, translated(library, project, updated.document), target) == texts(
        path.name, in_one_go, target
    )


@pytest.mark.parametrize("path", [path for path in SAMPLES if path.suffix != ".sdlppx"], ids=lambda path: path.name)
def test_every_format_gives_in_a_project_what_it_gives_in_one_go(library, tmp_path, path):
    assert_goes_through_a_project(library, tmp_path, path)
