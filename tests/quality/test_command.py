import pytest

from tests.projects.jobs import xliff
from tests.support import json_lines


@pytest.fixture
def job(tmp_path):
    def write(*pairs, **languages):
        units = [(rest[0] if rest else "", source, f"<target>{target}</target>") for source, target, *rest in pairs]
        (tmp_path / "job.xlf").write_text(xliff(*units, **languages), encoding="utf-8")
        return tmp_path / "job.xlf"

    return write


def test_findings_and_risk_of_another_tools_file(dragoman, job, tmp_path):
    path = job(
        ("Fill the kettle with fresh water.", "Füllen Sie den Wasserkocher mit frischem Wasser."),
        ("Tighten the 4 screws.", "Ziehen Sie die 5 Schrauben fest."),
        ("Open the valve.", "Öffnen Sie den Hahn."),
        ("Open the valve.", "Öffnen Sie das Ventil."),
        ("Unplug the kettle before you clean it.", "Der Ausschuss hat den Haushalt gestern abgelehnt."),
        ("Close the lid.", ""),
        ("Model 7", "Modell 8", 'translate="no"'),
    )
    before = path.read_bytes()
    (tmp_path / "terms.csv").write_text("en,de\nvalve,Ventil\n")
    done = dragoman(
        "check", path, "--glossary", tmp_path / "terms.csv", "--json", "--report", tmp_path / "r.html", expect=3
    )
    rows = json_lines(done.stdout)
    checks = [{finding["check"] for finding in row["findings"]} for row in rows]
    assert checks[:6] == [set(), {"numbers"}, {"terms", "consistency"}, {"consistency"}, {"risk"}, {"empty"}]
    assert [row["flagged"] for row in rows[:6]] == [False, True, True, False, True, True]
    assert not any(checks[6:])
    assert rows[0]["risk"] < 0.5 < rows[4]["risk"]
    assert "Spelling is not checked" in done.stderr
    assert "The number 4 is missing" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert path.read_bytes() == before


def test_warnings_and_notes_do_not_fail_and_the_rules_need_no_model(dragoman, job, french, tmp_path, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path / "no models"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "no cache"))
    dragoman("quality", "add-pattern", "Say bouillante", "chaude", "--to", "fr")
    done = dragoman("check", job(("The kettle is hot.", "La bouiloire est chaude."), target="fr"))
    assert done.stdout.splitlines() == [
        "1\tThe kettle is hot.\tLa bouiloire est chaude.",
        "\twarning: Say bouillante [patterns]",
        "\tnote: 'bouiloire' is not in the dictionary [spelling]",
    ]
    assert "Risk is not estimated" in done.stderr


def test_a_damaged_dictionary_stops_no_other_check(dragoman, job, french):
    french.with_suffix(".aff").write_text("SET no-such-encoding")
    done = dragoman("check", job(("It has 4 legs.", "Elle a 5 pieds."), target="fr"), "--no-risk", expect=3)
    assert "Spelling is not checked" in done.stderr


def test_a_file_in_one_language_is_refused(dragoman, tmp_path):
    (tmp_path / "a.txt").write_text("Hello.")
    assert "a.txt: it holds only one language" in dragoman("check", tmp_path / "a.txt", expect=1).stderr
