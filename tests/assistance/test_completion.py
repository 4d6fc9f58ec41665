"""Completion and alternatives with the real t5-small, encoder and Gemma."""

from contextlib import ExitStack

import pytest

from dragoman.assistance.alternatives import alternatives, rewritten
from dragoman.assistance.completion import LEAST_MATCH, Completer, translators_for_typing
from dragoman.assistance.linking import word_links
from dragoman.assistance.suggestions import Alternative
from dragoman.pipeline.drafts.attempts import Translator
from dragoman.pipeline.job import EngineChoice, Job, Policy
from dragoman.pipeline.pipeline import Pipeline
from dragoman.pipeline.references import references
from dragoman.pipeline.rounds import Service
from dragoman.text.tagged import Text
from dragoman.text.words import word_at
from dragoman_engines.contract import Candidate, Request
from dragoman_messages.errors import DragomanError
from tests import llms
from tests.support import MODELS, Worded

MEMORY = "en\tde\nSwitch off the device before cleaning.\tSchalte das Gerät vor dem Putzen ab."
GLOSSARY = "en\tde\ncover\tVerkleidung"


@pytest.fixture(scope="module")
def start(t5_small, tmp_path_factory):
    folder = tmp_path_factory.mktemp("completion")
    for name, content in (("memory.tsv", MEMORY), ("glossary.tsv", GLOSSARY)):
        (folder / name).write_text(content, encoding="utf-8")
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        patch.setenv("DRAGOMAN_HOME", str(folder))
        patch.setenv("DRAGOMAN_MODELS", str(MODELS))
        files = [str(folder / "memory.tsv")], [str(folder / "glossary.tsv")]
        memories, terminology = stack.enter_context(references(*files, ("en", "de")))
        models = stack.enter_context(Pipeline(Job("en", "de", models=(t5_small.id,)), None, terminology)).models
        models.aligner.start()

        def completer(source, written=(), first=()):
            source = Text.parse(source)
            matches = memories.search(source, minimum=LEAST_MATCH)
            return Completer(models, [*first, *translators_for_typing(models)], source, matches, written)

        yield completer


def completed(completer, typed):
    *_, last = completer.complete(Text.parse(typed, completer.source))
    assert last.is_whole
    return str(last.text)


@pytest.mark.parametrize(
    ("source", "typed", "expected"),
    [
        ("The house is small.", "Das Geb", "Das Gebäude ist klein."),
        ("The house is small.", "Das Haus ist klein.", "Das Haus ist klein."),
        ("Open the door.", "Öff", "Öffne… Tür…."),
        ("Switch off the device before cleaning.", "Sch", "Schalte das Gerät vor dem Putzen ab."),
        ("Switch off the printer before cleaning.", "Schalte d", "Schalte d… Drucker vor dem Putzen…."),
        ("Remove the cover.", "Entfernen Sie ", "Entfernen Sie …Verkleidung."),
        ("The file %(name)s is too large.", "Die Datei %(n", "Die Datei %(name)s … groß."),
        ("The file <1/> is too large.", "Die Datei ", "Die Datei <1/> … groß."),
        ("The file <1/> is too large.", "Die Datei <1/>", "Die Datei <1/> … groß."),
        ("The <1>house</1> is small.", "Das <1>Geb", "Das <1>Gebäude</1> ist klein."),
        ("The <b>house</b> is small.", "D", "Das <b>Haus</b> ist klein."),
        ("Łukasz is here.", "Łu", "Łukasz ist …."),
        ("THE HOUSE IS SMALL.", "DAS HA", "DAS HAUS IST KLEIN."),
        ("• The house is small. It is old.", "", "• Das … klein. … alt."),
        ("The house is small. It is old.", "Das Gebäude ist winzig. E", "Das Gebäude ist winzig. E… alt."),
        ("The house is small.\nIt is old.", "Das H", "Das H… klein.\n… alt."),
        ('He said "yes".', "Er s", "Er s…„…“…"),
        ("The house is small.", "Das Haus ist klein. ", "Das Haus ist klein. "),
        ("The house is small. | It is old.", "Das Haus ist klein. ", "Das Haus ist klein. | … alt."),
        ("&Open the file", "Datei &ö", "Datei &öffnen"),
        ("12:30", "1", "12:30"),
    ],
)
def test_the_typing_is_continued(start, source, typed, expected):
    assert completed(start(source), typed) == Worded(expected)


def test_words_come_one_by_one_and_an_abandoned_answer_holds_nothing_up(start):
    completer = start("The house is small and very old.")
    for typed in ("Das H", "Ein H", "Unser H"):
        answers = completer.complete(Text(typed))
        (first, is_whole), (second, _) = next(answers), next(answers)
        assert (first.plain, len(first.plain.split()), is_whole) == (Worded(f"{typed}…"), 2, False)
        assert second.plain.startswith(first.plain)
        assert len(typed) < len(first.plain) < len(second.plain)
        answers.close()


def test_a_word_that_the_translator_has_used_is_preferred(start):
    """It only settles a doubt, and which words are in doubt is the model's affair."""

    def chosen(written):
        words = {"Hä": "Häuschen", "W": "Wohnhaus", "An": "Anwesen", "Ei": "Eigenheim", "Fe": "Ferienhaus"}
        completers = {typed: start("The house is small.", [written.format(word)]) for typed, word in words.items()}
        return {word for typed, word in words.items() if word in completed(completers[typed], f"Das {typed}")}

    assert chosen("Das {} ist alt.") > chosen("Es ist alt.")


def test_through_english_the_last_model_continues(start):
    english = Service(lambda requests: [(0, [Candidate("The house is small.")])])
    first = Translator(english, Request("", "fr", "en"))
    assert completed(start("La maison est petite.", first=[first]), "Das Geb") == "Das Gebäude ist klein."


def test_an_llm_continues_where_there_is_no_nmt_model(monkeypatch):
    monkeypatch.setattr("dragoman_models.hardware.cores", lambda: 1)
    with Pipeline(Job("en", "es", EngineChoice.LLM, models=(str(llms.gemma()),))) as pipeline:
        completer = Completer(pipeline.models, translators_for_typing(pipeline.models), Text("The house is very big."))
        assert completed(completer, "La ca") == Worded("La casa … grande.")


def test_an_alternative_rewrites_its_own_sentence_only(start):
    completer = start("Remove the <1>cover</1> now. Then <2>wait</2>.")
    target = Text.parse("Entfernen Sie jetzt den <1>Deckel</1>. Danach heißt es <2>abwarten</2>.", completer.source)
    (alignment,) = completer.models.aligner.align([(completer.source.plain, target.plain)])
    links, word = word_links(alignment), word_at(target.plain, target.plain.index("eckel"))
    assert alternatives(completer, target, word, links)[0][:2] == ("Verkleidung", True)

    word = word_at(target.plain, target.plain.index("den"))
    choices = alternatives(completer, target, word, links)
    assert len(choices) > 3
    assert not [choice for choice in choices if choice.words.startswith("den ")]
    new = rewritten(completer, target, word, choices[0])
    assert new.plain.startswith(f"Entfernen Sie jetzt {choices[0].words}")
    assert str(new) == Worded("Entfernen Sie jetzt …<1>…</1>…. Danach heißt es <2>abwarten</2>.")


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("Das Haus ist klein, und der Garten ist sehr groß.", "Das Gebäude ist klein… Garten … groß."),
        ("Das Haus ist klein.", "Das Gebäude ist klein."),
    ],
)
def test_an_alternative_rewrites_as_many_source_sentences_as_its_own_stood_for(start, target, expected):
    completer = start("The house is small. The garden is very big.")
    assert rewritten(completer, Text(target), word_at(target, 5), Alternative("Gebäude")).plain == Worded(expected)


@pytest.mark.parametrize("between", ["\n", "\n\n", "\r\n"])
def test_an_alternative_keeps_the_line_ends_after_it(start, between):
    completer, target = start(f"The house is small.{between}It is old."), f"Das Haus ist klein.{between}Es ist alt."
    new = rewritten(completer, Text(target), word_at(target, 5), Alternative("Gebäude"))
    assert new.plain == target.replace("Haus", "Gebäude")


def test_an_alternative_keeps_the_formatting_that_was_added(start):
    target = Text.parse("<+i>Das</+i> Haus ist klein. Es ist <+b>alt</+b>.")
    new = rewritten(start("The house is small. It is old."), target, word_at(target.plain, 5), Alternative("Gebäude"))
    assert str(new) == Worded("<+i>Das</+i> Gebäude…. Es ist <+b>alt</+b>.")


def test_the_number_of_a_list_has_no_alternatives(start):
    target = "1. Öffnen Sie die Tür."
    assert alternatives(start("1. Open the door."), Text(target), word_at(target, 0), []) == []


def test_a_model_that_does_not_go_on_from_an_alternative_cuts_nothing_off(llm):
    target = Text("Das Haus ist sehr klein.")
    llm.says, word = lambda prompt: target.plain, word_at(target.plain, 5)
    with Pipeline(Job("en", "de", EngineChoice.LLM), alone=True) as pipeline:
        completer = Completer(
            pipeline.models, translators_for_typing(pipeline.models), Text("The house is very small.")
        )
        term = Alternative("Gebäude", is_term=True)
        assert rewritten(completer, target, word, term).plain == "Das Gebäude ist sehr klein."
        with pytest.raises(DragomanError, match="left as it is"):
            rewritten(completer, target, word, Alternative("ist ein sehr"))


@pytest.mark.parametrize("engine", [EngineChoice.AUTO, EngineChoice.NMT, EngineChoice.LLM])
def test_no_model_is_had_under_a_policy_of_no_machine_translation(t5_small, engine):
    job = Job("en", "de", engine, models=(t5_small.id, str(llms.gemma())), policy=Policy.NO_MACHINE)
    with Pipeline(job) as pipeline, pytest.raises(DragomanError, match="policy"):
        translators_for_typing(pipeline.models)


def test_a_doubtful_pair_of_an_alignment_is_not_completed_from(tmp_path):
    source = Text("Switch off the device before cleaning.")
    (path := tmp_path / "aligned.tmx").write_text(
        '<tmx version="1.4"><header srclang="en"/><body><tu><prop type="x-alignment">doubtful</prop>'
        f'<tuv xml:lang="en"><seg>{source}</seg></tuv><tuv xml:lang="de"><seg>Schalte es vorher ein.</seg></tuv>'
        "</tu></body></tmx>"
    )
    with references([str(path)], [], ("en", "de")) as (memories, _), Pipeline(Job("en", "de")) as pipeline:
        (match,) = memories.search(source, minimum=LEAST_MATCH)
        assert completed(Completer(pipeline.models, [], source, [match]), "Schalte e") == "Schalte e"
