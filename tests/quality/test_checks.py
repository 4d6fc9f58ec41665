from dataclasses import replace

import pytest

from dragoman.quality.checks import check
from dragoman.quality.comparison import Comparison, Side
from dragoman.text.tagged import Text


def found(source, target, language="de", **options):
    comparison = Comparison(Side(Text.parse(source), "en"), Side(Text.parse(target), language))
    return {(finding.check, finding.severity) for finding in check(replace(comparison, **options))}


@pytest.mark.parametrize(
    ("source", "target", "language"),
    [
        ("It weighs 1,500.5 kg.", "Es wiegt 1.500,5 kg.", "de"),
        ("It weighs 1,500 kg.", "Il pèse 1500 kg.", "fr"),
        ("See section 3.2.", "Siehe Abschnitt 3.2.", "de"),
        ("He has 3 dogs.", "Er hat drei Hunde.", "de"),
        ("He has three dogs.", "Er hat 3 Hunde.", "de"),
        ("We open at 5:00 p.m.", "Wir öffnen um 17 Uhr.", "de"),
        ("It began on 2024-03-04.", "Es begann am 4.3.2024.", "de"),
        ("It began on March 4, 2024.", "它始于2024年3月4日。", "zh"),
        ("It costs 3 billion dollars.", "Es kostet 3 Milliarden Dollar.", "de"),
        ("It costs 125 million dollars.", "耗资1.25亿美元。", "zh"),
        ("About 12,500 people came.", "約1万2500人が来た。", "ja"),
        ("Copy %s to %s now.", "Jetzt nach %2$s kopieren: %1$s.", "de"),
        ("No, no, no, no, no.", "Nein, nein, nein, nein, nein.", "de"),
        ("Microsoft Office", "Microsoft Office", "de"),
    ],
)
def test_a_right_translation_raises_nothing(source, target, language):
    assert found(source, target, language) == set()


@pytest.mark.parametrize(
    ("source", "target", "name"),
    [
        ("It weighs 1,500 kg.", "Es wiegt 1,500 kg.", "numbers"),
        ("It weighs 15 kg.", "Es wiegt 51 kg.", "numbers"),
        ("It costs 3 billion dollars.", "Es kostet 3 Billionen Dollar.", "numbers"),
        ("It costs 3 million dollars.", "Es kostet 3 Milliarden Dollar.", "numbers"),
        ("Press <1>Save</1>.", "Drücken Sie Speichern.", "tags"),
        ("Press <1/>.", "Drücken Sie <1/><2/>.", "tags"),
        ("<1>Press <2>it</2></1>.", "<1>Drücken <2>Sie</1></2>.", "tags"),
        ("Hello {name}!", "Hallo {Name}!", "placeholders"),
        ("See https://example.com/a.", "Siehe https://example.de/a.", "placeholders"),
        ("The house is small.", " ", "empty"),
        ("The house is small.", "The house is small.", "untranslated"),
        ("The house is small.", "Das Haus ist ist ist ist klein.", "repetition"),
        ("The borrower shall repay the loan to the lender before the end of the year.", "Der Kredit.", "length"),
    ],
)
def test_a_fault_is_an_error(source, target, name):
    assert (name, "error") in found(source, target)


def test_the_brief_and_the_files_limit():
    assert found("Can you go?", "Können Sie gehen?", formality="informal") == {("formality", "warning")}
    assert found("She can go.", "Sie kann gehen.", formality="informal") == set()
    assert found("Save the file.", "Guarde o ficheiro.", "pt-BR") == {("variant", "warning")}
    assert found("Save", "Speichern", max_length=6) == {("length", "warning")}
