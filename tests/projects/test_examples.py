"""Examples by meaning from memories and reference files, with the real encoder."""

import pytest

from dragoman.alignment.aligner import Aligner
from dragoman.memory.meaning import MeaningSearch
from dragoman.projects import purging
from dragoman.projects.examples import open_sources
from dragoman.projects.files import FileRole, files_of
from dragoman.projects.intake.attaching import attach_reference_file, remove_reference
from tests.memory.helpers import tmx, unit
from tests.memory.test_meaning import by_words
from tests.projects.jobs import xliff
from tests.support import json_lines

SEGMENT = "Unplug the device before you clean it."
NEAR = "Ziehen Sie vor der Reinigung des Geräts den Netzstecker."
MANUAL = [
    "Die Garantie gilt zwei Jahre.",
    f"Bewahren Sie die Anleitung gut auf. {NEAR}",
    "Lagern Sie die Pumpe trocken.",
]


def searching(work, embed):
    return MeaningSearch(open_sources(work.library, work.project).by_meaning(), embed)


def referring(work, content=MANUAL, name="alt.txt"):
    notices = []
    attach_reference_file(work.library, work.project, work.file(name, content), notices.append)
    return notices


def test_a_document_in_the_target_language_gives_examples_to_its_own_project_alone(start, library):
    work, other = start([SEGMENT]), start([SEGMENT], name="other")
    assert referring(work, [*MANUAL * 3, "Always unplug the device from the mains before you begin to clean it."]) == []
    with Aligner() as encoder:
        search = searching(work, encoder.meanings)
        assert search.index_all() == 5
        (found,), unrelated, figure = search.find([SEGMENT, "The parliament votes on Tuesday.", "3.5"])
        assert (found.source, found.target.plain, found.found_in) == (None, NEAR, "alt.txt")
        assert unrelated == figure == []
        assert searching(work, encoder.meanings).unindexed() == 0
        assert searching(other, encoder.meanings).find([SEGMENT]) == [[]]
    assert not any(b"Netzstecker" in path.read_bytes() for path in library.index_folder.iterdir())


def test_a_file_that_can_give_no_examples_is_kept_and_named(start, library):
    work = start([SEGMENT])
    guide = "Always address the reader formally, and keep the sentences short. Never translate the names of products."
    assert "it is in English, not German" in referring(work, [guide], "style.txt")[0]
    assert "logo.png is kept" in referring(work, "\x89PNG\0\0\0", "logo.png")[0]
    assert referring(work, xliff(("", SEGMENT, f"<target>{NEAR}</target>")), "old.xlf") == []
    assert len(files_of(library, work.project.id, FileRole.REFERENCE)) == 3
    assert searching(work, by_words).unindexed() == 1


@pytest.mark.parametrize(
    "erase",
    [
        lambda library, project: remove_reference(
            library, project, files_of(library, project.id, FileRole.REFERENCE)[0].id
        ),
        purging.remove_project,
        lambda library, project: purging.purge(library, purging.plan_project_purge(library, project.name)),
    ],
)
def test_the_index_goes_with_the_file_even_while_it_is_being_built(start, library, erase):
    work = start([SEGMENT])
    referring(work)
    searching(work, by_words).index_some(1)
    assert list(library.index_folder.iterdir())

    def overtaken(texts):
        erase(library, work.project)
        return by_words(texts)

    searching(work, overtaken).index_all()
    assert not list(library.index_folder.iterdir())


def test_a_reference_files_index_of_an_earlier_edition_is_made_anew(start, monkeypatch):
    work = start([SEGMENT])
    referring(work)
    with monkeypatch.context() as patch:
        patch.setattr("dragoman.memory.reference_documents.EDITION", 1)
        assert searching(work, lambda texts: -by_words(texts)).index_all() == 4
    search = searching(work, by_words)
    assert search.index_all() == 4
    assert search.find([NEAR])[0][0].similarity == pytest.approx(1, abs=0.001)


def test_on_the_command_line(dragoman, start):
    work = start([SEGMENT])
    stored = "Prior to cleaning, the device must be disconnected."
    memory = work.file("old.tmx", tmx(unit(stored, "Gerät vor dem Reinigen vom Netz trennen."), unit("Hello", "Hallo")))
    dragoman("tm", "import", "old", memory)
    assert dragoman("tm", "index", "old").stdout == "old: 2 indexed\n"
    done = dragoman("tm", "search", "old", "--file", "-", "--meaning", "--json", input=f"{SEGMENT}\nHello\n")
    unmatched, matched = json_lines(done.stdout)
    assert (unmatched["matches"], [each["source"] for each in unmatched["examples"]]) == ([], [stored])
    assert (len(matched["matches"]), matched["examples"]) == (1, [])

    dragoman("project", "attach", "job", "--tm", "old", "--reference", work.file("alt.txt", MANUAL))
    shown = dragoman("project", "examples", "job", work.ids[0]).stdout
    assert NEAR in shown
    assert stored in shown
    assert "Reference" not in dragoman("project", "detach", "job", "--reference", "alt.txt").stdout
