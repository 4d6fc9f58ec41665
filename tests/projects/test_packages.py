import zipfile

import pytest

from dragoman.formats.reading import read_file
from dragoman.pipeline.job import EngineChoice, Job
from dragoman.projects.delivery.exporting import export_project
from dragoman.projects.documents import list_documents
from dragoman.projects.drafts.pretranslation import pretranslate
from dragoman.projects.files import ExportKind
from dragoman.projects.intake.packages import add_package
from dragoman.projects.intake.starting import add_paths, languages_of
from dragoman.projects.project import create_project, get_project
from dragoman.projects.resources import attached_glossaries, attached_memories, open_terminology
from dragoman_messages.errors import DragomanError
from tests.projects.jobs import Work, xliff
from tests.support import shared_files

PROJECT = """<PackageProject PackageType="ProjectPackage" Comment="Use Sie."><LanguageDirections>
<LanguageDirection SourceLanguageCode="en-US" TargetLanguageCode="de-DE"/>
<LanguageDirection SourceLanguageCode="en-US" TargetLanguageCode="fr-FR"/></LanguageDirections></PackageProject>"""
TMX = """<tmx version="1.4"><header srclang="en-US"/><body><tu><tuv xml:lang="en-US"><seg>Open the valve.</seg></tuv>
<tuv xml:lang="de-DE"><seg>Ventil öffnen.</seg></tuv></tu></body></tmx>"""
TBX = """<martif type="TBX"><text><body><termEntry><langSet xml:lang="en"><tig><term>valve</term></tig></langSet>
<langSet xml:lang="de"><tig><term>Ventil</term></tig></langSet></termEntry></body></text></martif>"""


def package(path, second="Wait here."):
    with zipfile.ZipFile(path, "w") as packed:
        packed.writestr("job.sdlproj", PROJECT)
        for language in ("de-DE", "fr-FR"):
            for name, text in (("a.docx", "Open the valve."), ("sub/b.docx", second)):
                packed.writestr(f"{language}/{name}.sdlxliff", xliff(("", text, ""), source="en-US", target=language))
        packed.writestr("Tm/main.tmx", TMX)
        packed.writestr("Termbases/terms.tbx", TBX)
        packed.writestr("Termbases/old.sdltb", b"\0\1\0\0Standard Jet DB")
        packed.writestr("../../guide.txt", "Be brief.")
    return path


def delivered(work):
    (path,) = export_project(work.library, work.project, work.folder / "out", replace=True).outcomes
    assert path.suffix == ".sdlrpx"
    return [str(unit.target or "") for unit in read_file(path).units]


def test_a_package_becomes_a_project_and_goes_back(library, tmp_path):
    path = package(tmp_path / "job.sdlppx")
    with pytest.raises(DragomanError, match="de-DE, fr-FR"):
        languages_of([path], None, None)
    project = create_project(library, "job", Job(*languages_of([path], None, "de"), EngineChoice.NONE))
    documents = add_paths(library, project, [path])
    assert [document.name for document in documents] == ["a.docx.sdlxliff", "sub/b.docx.sdlxliff"]
    instructions = get_project(library, project.id).instructions
    assert instructions.startswith("Use Sie.\nNot used: old.sdltb")
    assert len(attached_glossaries(library, project.id)) == 1
    assert open_terminology(library, project).find("Open the valve.")[0].preferred.text == "Ventil"
    references = export_project(library, project, tmp_path / "a/b", kind=ExportKind.REFERENCES).outcomes
    assert references == [tmp_path / "a/b/guide.txt", tmp_path / "a/b/old.sdltb"]

    work = Work(library, project, tmp_path)
    pretranslate(library, project)
    work.confirm(1, "Hier warten.")
    assert delivered(work) == ["Ventil öffnen.", "Hier warten."]

    add_package(library, project, package(tmp_path / "job v2.sdlppx", "Leave now."), updating=True)
    assert len(list_documents(library, project.id)) == 2
    assert delivered(work) == ["Ventil öffnen.", ""]
    assert get_project(library, project.id).instructions == instructions
    assert (len(attached_memories(library, project.id)), len(attached_glossaries(library, project.id))) == (2, 1)
    assert len(export_project(library, project, tmp_path / "again", kind=ExportKind.REFERENCES).outcomes) == 2


@pytest.mark.parametrize("path", shared_files("sdlppx/*"))
def test_a_real_package(library, tmp_path, path):
    project = create_project(library, "job", Job(*languages_of([path], None, "pl"), EngineChoice.PSEUDO))
    add_paths(library, project, [path])
    pretranslate(library, project)
    work = Work(library, project, tmp_path)
    assert all(work.targets)
    assert delivered(work) == work.targets


def test_all_that_goes_into_a_return_package_is_checked(library, tmp_path):
    work = Work(library, create_project(library, "job", Job("en-US", "de-DE")), tmp_path)
    add_paths(library, work.project, [package(tmp_path / "job.sdlppx")])
    work.confirm(0, "Ventil öffnen.")
    for kind, empty in ((ExportKind.DOCUMENTS, []), (ExportKind.DELIVERY, work.ids[1:])):
        exported = export_project(library, work.project, tmp_path / kind, kind=kind, documents=[work.document])
        assert exported.problems.empty == empty
