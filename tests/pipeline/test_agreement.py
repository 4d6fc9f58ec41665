from types import SimpleNamespace

import pytest

from dragoman.pipeline import rounds
from dragoman.pipeline.agreement.fitting import TermFitter
from dragoman.pipeline.agreement.openings import openings_before
from dragoman.pipeline.drafts.attempts import Attempt, Translator
from dragoman.pipeline.references import references
from dragoman.pipeline.rounds import Service
from dragoman.text.tagged import Text
from dragoman_engines.contract import Request

SOURCE = "We need the part today."


def liking(*liked):
    """A model that knows no genders, and finds a text likelier for each of these stretches in it."""
    return Service(lambda asked: enumerate(5 * sum(map(one.prefix.count, liked)) for one in asked))


INDIFFERENT = liking()


def remembering(*targets):
    hits = [SimpleNamespace(target=Text(target), entry=SimpleNamespace(is_doubtful=False)) for target in targets]
    return SimpleNamespace(concordance=lambda phrase, limit: hits)


@pytest.fixture
def fit(tmp_path):
    """Fits a draft to a term for "part", and gives its text and the terms that are in doubt."""

    def run(
        language, term, draft, gender="", *, source=SOURCE, model=INDIFFERENT, unaided="", memories=None, pair="en"
    ):
        path = tmp_path / "terms.tsv"
        path.write_text(f"{pair}\t{language}\tGender\npart\t{term}\t{gender}\n", encoding="utf-8")

        def plain(_):
            yield from ()
            return Attempt(unaided)

        translator = Translator(None, Request("", pair, language), score=model)
        with references([], [str(path)], (pair, language)) as (_, terms):
            work = TermFitter(memories).fitted(
                source, Attempt(draft, source=source), terms.find(source), translator, plain
            )
            fitted = rounds.result_of(work)
        return fitted.text, [note.about for note in fitted.notes]

    return run


@pytest.mark.parametrize(
    ("language", "term", "gender", "draft", "expected"),
    [
        (
            "de",
            "Laufrad",
            "n",
            "Prüfen Sie einen alten Laufrad, der klemmt.",
            "Prüfen Sie ein altes Laufrad, das klemmt.",
        ),
        (
            "de",
            "Laufrad",
            "das",
            "Ein von Ihnen gelieferter Pumpenlaufrad.",
            "Ein von Ihnen geliefertes Pumpenlaufrad.",
        ),
        ("de", "Wegerecht", "n", "Die 1990 gewährte Wegerechte bleibt.", "Das 1990 gewährte Wegerecht bleibt."),
        ("de", "Tülle", "f", "Nur durch einen schwarzen Tülle.", "Nur durch eine schwarze Tülle."),
        ("de", "Motiv", "n", "Ändern Sie den Motiv Ihres Rechners.", "Ändern Sie das Motiv Ihres Rechners."),
        ("fr", "rondelle", "f", "Placez un rondelle plat sous le port.", "Placez une rondelle plate sous le port."),
        ("de", "Düse", "feminine", "Es liegt im Düse.", "Es liegt in der Düse."),
        ("de", "neue Düse", "f", "Es gibt einen neue Düse.", "Es gibt eine neue Düse."),
        ("de", "Düse", "f", "Pumpe mit neuem Düse", "Pumpe mit neuer Düse"),
        ("fr", "roue", "f", "Le roue est usé s’il vibre.", "La roue est usée si elle vibre."),
        ("fr", "anneau", "n.m.", "Près de la nouvelle anneau.", "Près du nouvel anneau."),
        ("fr", "anneau", "m", "Il faut le anneau.", "Il faut l'anneau."),
        ("fr", "galet", "m", "Fixez-le à l'galet.", "Fixez-le au galet."),
        ("fr", "trocart", "m", "Jetez la trocarte.", "Jetez le trocart."),
        ("es", "junta", "f", "Retírelo del nuevo junta.", "Retírelo de la nueva junta."),
        ("it", "stantuffo", "m", "Il peso della stantuffo.", "Il peso dello stantuffo."),
        ("pt", "gaxeta", "f", "Está no mesmo gaxeta.", "Está na mesma gaxeta."),
        ("nl", "loopwiel", "het", "Vervang de oude loopwiel.", "Vervang het oude loopwiel."),
    ],
)
def test_words_take_the_gender_that_the_entry_gives(fit, language, term, gender, draft, expected):
    assert fit(language, term, draft, gender) == (expected, [])


def test_a_term_that_was_copied_as_listed_gets_its_plural(fit):
    fitted = fit("fr", "ajutage", "Nettoyez toutes les ajutage.", "m", source="Clean all parts.")
    assert fitted == ("Nettoyez tous les ajutages.", [])
    fitted = fit("fr", "roue dentée d'arbre", "Voici les roue dentées d'arbre.", "f", source="Here are the parts.")
    assert fitted == ("Voici les roues dentées d'arbre.", [])


def test_english_gets_a_or_an(fit):
    assert fit("en", "impeller", "Fit a impeller.", source="Montez une part.", pair="fr") == ("Fit an impeller.", [])


@pytest.mark.parametrize(
    ("language", "term", "gender", "draft", "source"),
    [
        ("de", "Öl", "n", "Pumpen, die Öl fördern.", "Pumps that move part."),
        ("de", "Laufrad", "n", "Der Laufrad-Durchmesser und die Laufradgröße.", SOURCE),
        ("de", "Laufrad", "n", "Prüfen Sie die Laufräder mit den Laufrädern.", "Check the parts."),
        ("de", "Laufrad", "n", "Das sehr große Laufrad und das zu ersetzende Laufrad.", SOURCE),
        ("de", "Ritzel", "n", "Alte Ritzel brechen.", "Old parts break."),
        ("de", "Kosten", "", "Mit den Kosten.", SOURCE),
        ("de", "Düse", "f", "Der Druck der Düse, der steigt.", SOURCE),
        ("fr", "hublot", "m", "Ouvrez le hublot.", SOURCE),
        ("fr", "équerre", "f", "Prenez son équerre.", SOURCE),
        ("fr", "modifier", "", "Il faut la modifier.", SOURCE),
        ("es", "agua", "f", "Cambie el agua.", SOURCE),
        ("ro", "rotor", "n", "Avem o rotor.", SOURCE),
    ],
)
def test_what_is_right_or_unknown_stays(fit, language, term, gender, draft, source):
    assert fit(language, term, draft, gender, source=source) == (draft, [])


def test_the_model_chooses_the_case_with_a_common_noun_in_the_terms_place(fit):
    draft = "Er dreht sich mit der Laufrad."
    assert fit("de", "Laufrad", draft, "n", model=liking("dem System"))[0] == "Er dreht sich mit dem Laufrad."
    assert fit("de", "Düse", "Jeder Düse hilft.", "f", model=liking("Jede Maschine"))[0] == "Jede Düse hilft."


def test_a_case_that_the_models_own_noun_would_not_have_shown_is_chosen_by_the_whole_sentence(fit):
    draft = "Der Zugang und die Dateien entfernen."
    assert fit("de", "Zugang", draft, "m")[0] == draft
    model = liking("Den Motor und die Dateien entfernen")
    assert fit("de", "Zugang", draft, "m", model=model)[0] == "Den Zugang und die Dateien entfernen."


def test_the_memory_tells_the_gender(fit):
    memories = remembering("Wechseln Sie das Zorbel.", "Mit dem Zorbel.", "Ein neues Zorbel.")
    assert fit("de", "Zorbel", "Wir brauchen den Zorbel.", memories=memories) == ("Wir brauchen das Zorbel.", [])


def test_a_compound_has_the_gender_of_its_last_word(fit):
    assert fit("de", "Gleitringdichtung", "Ein Gleitringdichtung.") == ("Eine Gleitringdichtung.", [])


@pytest.mark.parametrize(
    ("term", "gender", "draft", "options"),
    [
        ("Zorbel", "", "Wir brauchen den Zorbel.", {}),
        ("Düse", "f", "Wir brauchen die Düse.", {"source": "We need the parts."}),
        ("Düse", "f", "Wir brauchen den Düse.", {"model": None}),
        ("Düse", "f", "WIR BRAUCHEN DEN DÜSE.", {}),
    ],
    ids=["no evidence", "another number", "an LLM", "capitals"],
)
def test_what_cannot_be_mended_with_confidence_is_flagged(fit, term, gender, draft, options):
    assert fit("de", term, draft, gender, **options) == (draft, [term])


def test_what_the_model_writes_unprompted_is_trusted(fit):
    draft = "Voici le squelette."
    assert fit("fr", "squelette", draft, unaided="Le squelette est là.") == (draft, [])


def test_a_forced_term_is_tried_with_each_article():
    assert set(openings_before("anneau", "Près ", "de la bague", "fr")) == {"Près de l'"}
    assert {"Prüfen Sie das ", "Prüfen Sie die "} < set(openings_before("Rad", "Prüfen Sie den ", "Rotor", "de"))
    assert openings_before("rotor", "Avem un ", "motor", "ro") == ["Avem un "]


def test_a_real_model_gets_rare_terms_right(t5_drafts):
    glossary = [("actuator", "Stellglied"), ("damper", "Drosselklappe"), ("drain", "Ablauf")]
    sources = "This actuator is new.", "The damper is closed.", "Drain the tank."
    actuator, damper, drain = t5_drafts(*sources, glossary=glossary)
    assert actuator.target.plain.startswith(("Dieses Stellglied", "Das Stellglied"))
    assert damper.target.plain.startswith("Die Drosselklappe")
    assert "Ablauf" not in drain.target.plain
    assert not [finding for finding in drain.findings if finding.check == "terms"]
