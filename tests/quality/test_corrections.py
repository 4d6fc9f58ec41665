"""The wording that a finding suggests, and applying it."""

import json

import pytest

from dragoman.library.database import Library
from dragoman.pipeline.job import Job
from dragoman.projects import steps
from dragoman.projects.checks.checking import check_segments
from dragoman.projects.edits.corrections import apply_correction
from dragoman_messages.errors import DragomanError
from tests.projects.jobs import Work, xliff
from tests.support import json_lines


@pytest.fixture
def checked(tmp_path):
    with Library() as library:

        def start(source, target, language="de"):
            is_marked_up = "<" in source
            file, content = ("a.html", f"<p>{source}</p>") if is_marked_up else ("a.json", json.dumps({"a": source}))
            work = Work.start(library, tmp_path, content, file=file, job=Job("en", language))
            work.type(0, target)
            check_segments(library, work.project, work.ids)
            return work

        yield start


def finding_of(work, code):
    return next(finding for finding in work.rows[0].findings if finding.code == code)


@pytest.mark.parametrize(
    ("code", "language", "source", "target", "right"),
    [
        ("numbers.format", "de", "It costs 1,500.50 euros.", "Es kostet 1,500.50 Euro.", "Es kostet 1.500,50 Euro."),
        ("numbers.value", "de", "It is 1,500 mm long.", "Es ist 1,500 mm lang.", "Es ist 1.500 mm lang."),
        ("numbers.missing", "de", "Use <b>5</b> kg.", "Nimm <1>50</1> kg.", "Nimm <1>5</1> kg."),
        ("doubled.word", "de", "The pump runs.", "Pumpe pumpe läuft.", "Pumpe läuft."),
        ("spacing.double", "de", "It <b>runs</b>.", "Sie <1> läuft</1>.", "Sie <1>läuft</1>."),
        ("spacing.surplus", "de", "It <b>runs</b>.", "Sie <1>läuft </1>.", "Sie <1>läuft</1>."),
        ("spacing.surplus", "de", "It runs (well).", "Sie läuft ( gut).", "Sie läuft (gut)."),
        ("spacing.missing", "de", "It runs, he says.", "Sie läuft,sagt er.", "Sie läuft, sagt er."),
        ("spacing.before-mark", "de", "Does it run?", "Läuft sie ?", "Läuft sie?"),
        ("spacing.at-start", "de", "It runs.", "  Sie läuft.", "Sie läuft."),
        ("spacing.at-end", "de", "It runs.", "Sie läuft.  ", "Sie läuft."),
        ("spacing.french", "fr", "Does it run?", "Elle tourne ?", "Elle tourne\u00a0?"),
        ("spacing.french", "fr", 'Say "yes".', "Dites « oui\u00a0».", "Dites «\u00a0oui\u00a0»."),
        ("quotes.style", "de", 'Press "Go <b>on</b> now".', 'Drück "Jetzt <1>weiter</1> so".',
         "Drück „Jetzt <1>weiter</1> so“."),
        ("quotes.style", "de", 'Open "{name}".', 'Öffne "{name}".', "Öffne „{name}“."),
        ("quotes.style", "fr", 'Say "yes".', 'Dites "oui".', "Dites «\u00a0oui\u00a0»."),
        ("punctuation.end", "de", "The pump runs.", "Die Pumpe läuft", "Die Pumpe läuft."),
        ("punctuation.width", "ja", "Yes, it runs.", "はい, 動きます。", "はい、動きます。"),
        ("spacing.surplus", "de", 'See <img src="a.png"> this one.', "Sieh <1/> dies .", "Sieh <1/> dies."),
    ],
)  # fmt: skip
def test_a_correction_mends_its_finding(checked, code, language, source, target, right):
    work = checked(source, target, language)
    apply_correction(work.library, work.ids[0], finding_of(work, code))
    assert work.targets == [right]
    check_segments(work.library, work.project, work.ids)
    assert code not in [finding.code for finding in work.rows[0].findings]
    steps.undo(work.library, work.project.id)
    assert work.targets == [target]


@pytest.mark.parametrize(
    ("code", "source", "target"),
    [
        ("numbers.missing", "It is 5 miles away.", "Es ist 20 km entfernt."),
        ("numbers.missing", "We close at 5 p.m.", "Wir schließen um 19 Uhr."),
        ("doubled.word", "The <b>pump</b> runs.", "Die Pumpe <1>pumpe</1> läuft."),
        ("quotes.style", "He said \"say 'no' now\".", 'Er sagte „sag "nein" jetzt“.'),
        ("quotes.style", 'Press "A &amp; B".', 'Drück "A &amp; B".'),
        ("quotes.style", 'Press "go <img src="a.png"> on".', 'Drück "geh <1/> weiter".'),
        ("quotes.style", 'Write lang="en" there.', 'Schreib lang="en" dorthin.'),
        ("punctuation.end", 'He said "go".', "Er sagte „geh“"),
    ],
)
def test_nothing_is_suggested_where_it_might_be_wrong(checked, code, source, target):
    work = checked(source, target)
    finding = finding_of(work, code)
    assert "suggestion" not in finding.record()
    with pytest.raises(DragomanError, match="no correction"):
        apply_correction(work.library, work.ids[0], finding)


def test_a_finding_of_an_earlier_target_is_never_applied(checked):
    work = checked("Use 5 kg.", "Nimm 50 kg.")
    finding = finding_of(work, "numbers.missing")
    work.type(0, "Bitte nimm 50 kg.")
    for _ in range(2):  # before the new target is checked, and after
        with pytest.raises(DragomanError, match="has changed"):
            apply_correction(work.library, work.ids[0], finding)
        check_segments(work.library, work.project, work.ids)
    assert work.targets == ["Bitte nimm 50 kg."]


def test_a_finding_that_was_stored_without_a_suggestion_still_reads(checked):
    work = checked("Use 5 kg.", "Nimm 50 kg.")
    with work.library.transaction() as connection:
        connection.execute("UPDATE segments SET findings = json_remove(findings, '$[0][7]')")
    assert (finding_of(work, "numbers.missing").about, finding_of(work, "numbers.missing").suggestion) == ("5", "")


def test_a_forbidden_term_gives_way_to_the_preferred_one_unless_it_is_inflected(dragoman, tmp_path):
    pairs = [
        ("The computer is on.", "L'ordi est allumé."),
        ("Computer on.", "Ordi allumé."),
        ("The computers are on.", "Les ordis sont allumés."),
    ]
    units = [("", source, f"<target>{target}</target>") for source, target in pairs]
    (job := tmp_path / "job.xlf").write_text(xliff(*units, target="fr"), "utf-8")
    (terms := tmp_path / "terms.csv").write_text(
        "en,fr,status\ncomputer,ordinateur,preferred\ncomputer,ordi,forbidden\n"
    )
    done = dragoman("check", job, "--glossary", terms, "--no-risk", "--json", expect=3)
    found = [it for each in json_lines(done.stdout) for it in each["findings"] if it["code"] == "terms.forbidden"]
    assert [it.get("suggestion") for it in found] == ["ordinateur", "Ordinateur", None]
    assert found[0]["source_span"] == [4, 12]
