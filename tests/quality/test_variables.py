from dataclasses import replace

import pytest

from dragoman.pipeline.sentences.pieces import pieces_of
from dragoman.quality.comparison import Comparison
from dragoman.quality.invariants import check_placeholders

CUPS = "{n, plural, one {# cup for {who}} other {# cups for {who}}}"


def severities(source, target, language):
    return {str(each.severity) for each in check_placeholders(Comparison.of_strings(source, target, "en", language))}


@pytest.mark.parametrize(
    ("source", "target", "language"),
    [
        ("To %address%", "À %adresse%", "fr"),
        ("Holds %#@books@", "Contient %#@livres@", "fr"),
        ("Dear [[First name]]", "Cher [[Prénom]]", "fr"),
        ("Dear *|FNAME|* «Last_Name»", "Cher *|FNAME|* « Nom »", "fr"),
        ("%s of %d", "%1$d von %2$s", "de"),
        ("%1$s of %2$s", "%1$s von %1$s", "de"),
        ("%s of %s", "%2$s von %s", "de"),
        ("{} of {:d}", "{:d} von {}", "de"),
        ("%B %d, %Y", "%d. %B %J", "de"),
        (CUPS, "{n, plural, one {# kubek {who}} other {# kubka {who}}}", "pl"),
        (CUPS, "{n, plural, eins {# Tasse {who}} other {# Tassen {who}}}", "de"),
        (CUPS, "{n, Mehrzahl, one {# Tasse {who}} other {# Tassen {who}}}", "de"),
        (CUPS, "{n, plural, one {# Tasse {who}} other {# Tassen {who}}", "de"),
        ("{0,choice,0#no cup|1<{0} cups}", "{0,choice,0#keine|1 Tassen<{0}}", "de"),
        ("{g, select, male {he} other {they}}", "{g, select, Mann {er} other {sie}}", "de"),
    ],
)
def test_what_breaks_a_message_is_an_error(source, target, language):
    assert "error" in severities(source, target, language)


@pytest.mark.parametrize(
    ("source", "target", "language"),
    [
        ("%s of %d", "%2$d von %1$s", "de"),
        ("%s of %d", "%[2]d von %[1]s", "de"),
        ("{} of {}", "{1} von {0}", "de"),
        ("%B %d, %Y at %I:%M %p", "%-d. %m. %Y um %H:%M", "de"),
        ("The :attribute of {{ user }}", ":Attribute von {{user}}", "de"),
        ("&copy; Tea&nbsp;Ltd", "© Tea&#160;Ltd", "de"),
        ("Tea from [[South Africa]]", "Tee aus [[South Africa|Südafrika]]", "de"),
        ("See [[the guide]] and <<The Tempest>>", "Siehe [[Anleitung]] und <<Der Sturm>>", "de"),
        ("5% off", "%5 indirim", "tr"),
        (
            CUPS,
            "{n, plural, one {# kubek {who}} few {# kubki {who}} many {# kubków {who}} other {# kubka {who}}}",
            "pl",
        ),
        (CUPS, "{n, plural, other {{who}に#杯}}", "ja"),
    ],
)
def test_what_a_language_needs_is_no_fault(source, target, language):
    assert severities(source, target, language) == set()


@pytest.mark.parametrize(
    ("source", "target", "severity"),
    [
        ("From [[New Zealand]]", "Aus [[Neuseeland]]", "warning"),
        ("Type {on|off}", "Geben Sie {an|aus} ein", "warning"),
        ("The set {tea, milk}", "Die Menge {tee, milch}", "warning"),
        ("Dear [[Customer Name]]", "Hallo", "error"),
        ("{sum, number} due", "{sum, zahl} fällig", "error"),
    ],
)
def test_what_may_be_wording_is_only_a_warning(source, target, severity):
    assert max(severities(source, target, "de"), key=["warning", "error"].index) == severity


def test_a_count_that_is_left_out_must_not_shift_the_other_arguments():
    pair = Comparison.of_strings("%d cup for %s", "Eine Tasse für %s", "en", "de")
    assert "placeholders.order" in [each.code for each in check_placeholders(replace(pair, key="cups[0]"))]


@pytest.mark.parametrize(
    "message",
    ["{0,choice,0#no cup|1#one cup|1<many cups}", "{ $n ->\n [one] one cup\n *[other] many cups\n}"],
)
def test_a_model_sees_only_the_branches_of_a_choice(message):
    pieces = pieces_of(message, "en")
    assert "".join(map("".join, pieces)) == message
    assert [piece.text for piece in pieces][-2:] == ["one cup", "many cups"]
