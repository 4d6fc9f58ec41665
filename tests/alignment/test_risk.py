import shutil

import pytest

from dragoman.quality.calibration import default_threshold
from dragoman.quality.risk import RiskKind, assess, knows_language, unknown_languages, with_log_probability
from dragoman.text.tagged import Tag, TagKind, Text
from dragoman_models.encoder import TRAINED_RISK, ensure_risk_graph
from dragoman_models.installing import ensure_encoder

SOURCE = "The supplier must deliver the goods to the warehouse before the end of March."
RIGHT = "Der Lieferant muss die Waren vor Ende März an das Lager liefern."


def risk_of(aligner, source, target):
    [risk] = assess([(Text(source), Text(target))], aligner)
    return risk


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (SOURCE, RIGHT),
        (SOURCE, "Le fournisseur doit livrer les marchandises à l’entrepôt avant la fin du mois de mars."),
        ("Il fornitore deve consegnare la merce.", "Dostawca musi dostarczyć towar."),
        ("供应商必须在三月底之前交付货物。", "The supplier must deliver the goods before the end of March."),
        ("Table of contents", "Inhaltsverzeichnis"),
        ("SAFETY INSTRUCTIONS", "SICHERHEITSHINWEISE"),
        ("Microsoft Windows", "Microsoft Windows"),
        ("4.2", "4.2"),
        ("Print", "Imprimer"),
        ("OK", "OK"),
    ],
)
def test_a_right_draft_is_not_flagged(aligner, source, target):
    assert risk_of(aligner, source, target).value < default_threshold(by_machine=True)


@pytest.mark.parametrize(
    ("target", "fault"),
    [
        ("Der Lieferant muss die Waren liefern.", RiskKind.OMISSION),
        (
            RIGHT[:-1] + " und dem Kunden am selben Tag eine schriftliche Rechnung mit allen Steuern schicken.",
            RiskKind.ADDITION,
        ),
        ("Der Lehrer muss die Pferde vor Beginn des Winters an das Krankenhaus liefern.", RiskKind.MISTRANSLATION),
        ("Wir freuen uns auf Ihren Besuch in unserem schönen Hotel am See.", RiskKind.DETACHED),
        (" ", RiskKind.OMISSION),
    ],
)
def test_a_wrong_draft_is_flagged_and_its_fault_named(aligner, target, fault):
    risk = risk_of(aligner, SOURCE, target)
    assert (risk.value >= default_threshold(by_machine=True), risk.fault) == (True, fault)


def test_spans_point_into_the_plain_texts(aligner):
    line_break = Tag(TagKind.BREAK, 1)
    source = Text.of(["The supplier", line_break, SOURCE[13:]])
    wrong = Text.of(["Der Lieferant", line_break, RIGHT[14:].replace("Lager", "Krankenhaus")])
    short = Text(RIGHT.replace(" vor Ende März", ""))
    mistaken, incomplete = assess([(source, wrong), (source, short)], aligner)
    assert wrong.plain[slice(*mistaken.doubtful[0])] == "Krankenhaus"
    assert source.plain[slice(*incomplete.omitted[0])].endswith("end of March")


def test_an_unsure_engine_raises_the_risk(aligner):
    unknown = risk_of(aligner, SOURCE, RIGHT).value
    sure, unsure, lost = (with_log_probability(unknown, given) for given in (0, -1, -1e9))
    assert 0 < sure < unknown < unsure < lost < 1


def test_a_long_text_is_judged_in_parts(aligner):
    sentences = [
        (SOURCE, RIGHT),
        ("Payment is due within thirty days.", "Die Zahlung ist innerhalb von dreißig Tagen fällig."),
        ("The buyer inspects the goods on arrival.", "Der Käufer prüft die Waren bei Ankunft."),
        ("This contract is governed by German law.", "Dieser Vertrag unterliegt deutschem Recht."),
        ("Any change must be agreed in writing.", "Jede Änderung muss schriftlich vereinbart werden."),
        ("All prices include transport and insurance.", "Alle Preise beinhalten Transport und Versicherung."),
        ("Both parties keep the documents secret.", "Beide Parteien halten die Dokumente geheim."),
    ]
    source, target = (" ".join(side * 4) for side in zip(*sentences, strict=True))
    drifting = target[:1000] + " Wir freuen uns auf Ihren Besuch in unserem schönen Hotel am See." * 8
    whole, drifted, cut = (risk_of(aligner, source, text).value for text in (target, drifting, "Der"))
    assert whole < default_threshold(by_machine=True) < min(drifted, cut)


def test_it_says_which_languages_it_does_not_know():
    assert (knows_language("pt-BR"), knows_language("zh-Hant"), knows_language("ga")) == (True, True, False)
    assert (unknown_languages("en", "de"), "does not know Irish" in unknown_languages("en", "ga")) == (None, True)


def test_a_new_release_builds_its_model_from_the_installed_encoder(aligner, tmp_path):
    for path in ensure_encoder().glob("[mc]*"):
        shutil.copy(path, tmp_path)
    built = ensure_risk_graph(tmp_path)
    assert built.read_bytes() == ensure_risk_graph(ensure_encoder()).read_bytes()
    assert TRAINED_RISK.stat().st_size <= 5_000_000
