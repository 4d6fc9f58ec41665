"""The check of fit, as each command shows it."""

import pytest

from dragoman.formats.archive import Archive
from dragoman.formats.reading import read_bytes
from dragoman.formats.units import Origin
from dragoman.library.database import Library
from dragoman.pipeline.job import Job
from dragoman.projects.delivery.problems import check_small_files, problems
from dragoman.projects.intake.adding import add_file
from dragoman.projects.project import create_project
from dragoman.quality.findings import Severity
from dragoman.quality.fit import fit_findings
from tests.formats.fit.test_slides import LONG, deck, shape
from tests.formats.ooxml.building import SAMPLES, with_targets
from tests.projects.jobs import Work, xliff

SOURCE, TARGET = "The pump is very quiet.", "Die Pumpe ist im Betrieb außerordentlich leise."
DECK = deck(shape((50, 505, 240, 32), SOURCE))


@pytest.fixture(autouse=True)
def no_models(home, monkeypatch):
    """The scorer has nothing to say here, and takes seconds to load."""
    monkeypatch.setenv("DRAGOMAN_MODELS", str(home / "models"))


def start(library, folder, data=DECK.data, name="deck.pptx"):
    (folder / name).write_bytes(data)
    work = Work(library, create_project(library, "job", Job("en", "de")), folder)
    add_file(library, work.project, folder / name)
    return work


def codes(work):
    return [finding.code for finding in work.rows[0].findings if finding.check == "fit"]


def test_a_slide_that_runs_off_the_page_stands_in_the_way_of_delivery_until_it_is_shortened(tmp_path):
    with Library() as library:
        work = start(library, tmp_path)
        work.confirm(0, TARGET)
        assert problems(library, work.project).faulty == work.ids
        assert (codes(work), work.rows[0].origin) == (["fit.slide"], Origin.PERSON)
        work.confirm(0, "Die Pumpe ist leise.")
        assert problems(library, work.project).is_fit_to_deliver
        check_small_files(library, work.project, [work.document.id])
        assert codes(work) == []


def test_the_commands_of_a_project_tell_of_it(tmp_path, dragoman):
    with Library() as library:
        start(library, tmp_path).confirm(0, TARGET)
    assert "1 segment with errors" in dragoman("project", "export", "job", "-o", tmp_path / "out", expect=3).stderr
    assert "It runs off the slide, and would fit if about" in dragoman("project", "check", "job", expect=3).stdout


def test_translate_tells_of_it_even_as_a_warning(tmp_path, dragoman):
    (tmp_path / "deck.pptx").write_bytes(deck(shape((50, 50, 240, 32), SOURCE)).data)
    (tmp_path / "past.xlf").write_text(
        xliff(("", SOURCE, f'<target state="final">{TARGET}</target>')), encoding="utf-8"
    )
    options = "--from", "en", "--to", "de", "--engine", "none", "--tm", tmp_path / "past.xlf"
    assert "segment 1: It outgrows its box" in dragoman("translate", tmp_path / "deck.pptx", *options).stderr


def test_check_measures_a_translated_deck_against_its_original(tmp_path, dragoman):
    (original := tmp_path / "deck.pptx").write_bytes(DECK.data)
    (translated := tmp_path / "deck.de.pptx").write_bytes(with_targets(DECK, TARGET).data)
    assert "error: It runs off the slide" in dragoman("check", translated, "--original", original, expect=3).stdout
    refusal = dragoman("check", translated, "--original", SAMPLES / "training.pptx", expect=1).stderr
    assert "cannot be compared" in refusal


def test_a_damaged_theme_is_told_and_stops_nothing():
    original = read_bytes(
        "a.pptx", Archive((SAMPLES / "training.pptx").read_bytes()).repacked({"ppt/theme/theme1.xml": b"<a"})
    )
    notices = []
    assert fit_findings(original.data, with_targets(original, LONG).data, "PPTX", "a.pptx", notices.append) == {}
    assert notices[0].startswith("a.pptx: whether its text fits could not be checked")


def test_a_font_that_is_not_installed_is_named_and_makes_it_a_warning():
    original = deck(shape((50, 505, 300, 32), "The pump").replace("Arial", "-Acme: Grotesk"))
    ((finding,),) = fit_findings(original.data, with_targets(original, LONG).data, "PPTX", "a.pptx", print).values()
    assert (finding.code, finding.severity) == ("fit.slide", Severity.WARNING)
    assert finding.message.endswith("an estimate, as the font -Acme: Grotesk is not installed")
