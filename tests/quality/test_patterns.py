import pytest

from dragoman.library import preferences
from dragoman.quality.checker import Checker
from dragoman.quality.findings import Severity
from dragoman.quality.patterns import Pattern, remove_pattern, save_pattern, saved_patterns
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError


def found(source, target, language="de"):
    findings = Checker("en", language).check(Text(source), Text(target))
    return [(it.severity, it.message, it.target_span) for it in findings if it.check == "patterns"]


def test_a_forbidden_pattern_holds_for_its_language_until_it_is_removed():
    save_pattern(Pattern("Write E-Mail", r"\be-?mail\b", severity=Severity.ERROR, language="de"))
    assert found("Send an email.", "Eine email senden.", "de-AT") == [("error", "Write E-Mail", (5, 10))]
    assert found("Send an email.", "Envoyer un email.", "fr") == []
    remove_pattern("Write E-Mail")
    assert saved_patterns() == []


def test_a_required_pattern_takes_what_the_source_had_as_text():
    save_pattern(Pattern("Write Abb.", r"Abb\. $1", r"Figure (\S+\d)", required=True))
    assert found("See Figure A.1 now.", "Siehe Abb. A.1 jetzt.") == []
    assert found("See Figure A.1 now.", "Siehe Abb. A-1 jetzt.") == [("warning", "Write Abb.", None)]
    assert found("See it.", "Siehe dort.") == []


@pytest.mark.parametrize("target", ["(", "", "$1", "((a{999}){999}){999}"])
def test_a_bad_pattern_is_refused(target):
    with pytest.raises(DragomanError):
        save_pattern(Pattern("Bad", target))
    assert saved_patterns() == []


def test_a_pattern_that_never_ends_is_given_up():
    save_pattern(Pattern("Slow", r"(a|aa)+$"))
    checker = Checker("en", "de")
    for _ in range(500):
        findings = checker.check(Text("Oh!"), Text("a" * 80 + "!"))
    assert "The pattern 'Slow' takes too long, and was not checked" in [finding.message for finding in findings]


def test_settings_that_were_edited_by_hand():
    preferences.Preference("patterns", []).set([{"message": "Broken", "target": "("}])
    assert "not a valid pattern" in found("Yes.", "Ja.")[0][1]
    preferences.Preference("patterns", []).set([{"message": 1}])
    with pytest.raises(DragomanError, match="damaged"):
        saved_patterns()
