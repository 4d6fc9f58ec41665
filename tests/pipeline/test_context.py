"""Drafts in the light of their document. The model's choices are asserted only where T5 is far from doubt."""

import pytest

from dragoman.formats.reading import read_file
from dragoman.library.database import Library
from dragoman.pipeline.context import labels, pronouns
from dragoman.pipeline.context.address import FormOfAddress, TranslatedSoFar
from dragoman.pipeline.context.surroundings import PlacedSegment, among, is_label, is_speech, with_shared_neighbours
from dragoman.pipeline.drafts.attempts import Attempt
from dragoman.pipeline.files.file_segments import open_segments, segments_of
from dragoman.pipeline.job import EngineChoice, Formality, Job, Neighbour, Segment
from dragoman.pipeline.pipeline import Pipeline
from dragoman.projects.drafts.pretranslation import pretranslate
from dragoman.projects.drafts.surroundings import to_draft
from dragoman.quality.register import address_words
from dragoman.text.tagged import Text
from dragoman_engines.contract import SentencePair
from tests.projects.jobs import Work

FORMAL = [SentencePair("Save it.", target) for target in ("Speichern Sie.", "Das ist Ihre Datei.", "Wir helfen Ihnen.")]
INFORMAL = [SentencePair("Save it.", target) for target in ("Das kannst du.", "Das ist deine.", "Wir helfen dir.")]


def label(source, *neighbours):
    return Segment(Text(source), following=tuple(Neighbour(Text(each)) for each in neighbours))


@pytest.mark.parametrize("source", ["Power", "Flow rate", "Power (kW)", "POWER:", "Stromstärke [A]"])
def test_a_word_or_two_is_a_label(source):
    assert is_label(Text(source))


@pytest.mark.parametrize("source", ["Stop.", "Why not?", "5.5 kW", "Maximum flow rate", "Page {1}", "OK", ""])
def test_sentences_values_and_longer_texts_are_no_labels(source):
    assert not is_label(Text(source))


def test_a_label_has_no_neighbours_on_another_slide():
    before, after = ([PlacedSegment(f"ppt/slides/slide{number}.xml#1", Text("Other"), None)] for number in (1, 2))
    segment = among(Segment(Text("Power")), "ppt/slides/slide2.xml#0", before, after)
    assert (len(segment.preceding), len(segment.following)) == (0, 1)


def test_repeats_of_a_label_differ_only_in_a_few_unrelated_places():
    pump, motor, novel = label("Power", "Speed", "Flow"), label("Power", "Speed", "Torque"), label("Power", "Greed")
    assert with_shared_neighbours([pump, motor, novel]) == [pump, pump, novel]
    column = [label("Yes", name) for name in ("Anna", "Ben", "Cleo", "Dan", "Eve")]
    assert with_shared_neighbours(column) == column[:1] * 5


@pytest.mark.parametrize(
    ("source", "alone", "rival", "is_sound"),
    [
        ("Power", "Macht", "Leistung", True),
        ("Power", "Macht", "Druckleistung und Gewicht der Pumpe", False),
        ("Has date", "Hat Datum", "Kein Datum", False),  # a neighbour's word
        ("Has date", "Hat Datum", "Datum", False),
        ("View site", "Seite ansehen", "View site", False),
        ("Power", "Macht", "", False),
    ],
)
def test_a_label_takes_nothing_from_its_neighbours_and_loses_nothing(source, alone, rival, is_sound):
    shown = [SentencePair("No time", "Kein Termin")]
    assert labels.is_sound(source, Attempt(alone), Attempt(rival), shown) == is_sound


@pytest.mark.parametrize(
    ("source", "refers_back"),
    [
        ("It is heavy.", True),
        ("Then you can remove them.", True),
        ("This one is different.", True),
        ("The pump stops when it is hot.", False),
        ("Pumps stop when they are hot.", False),
        ("Siemens said it would wait.", False),
        ("One of them is new.", True),
        ("Italy is far.", False),
    ],
)
def test_a_pronoun_refers_back_unless_a_noun_stands_before_it(source, refers_back):
    assert pronouns.refers_back(source, "en-GB") == refers_back


@pytest.mark.parametrize(
    ("paragraph", "segment", "expected"),
    [
        ('He said: "Come in. You are late. Sit down."', "You are late.", True),
        ("“Are you there?” she asked. You know the rest.", "You know the rest.", False),
        ("‘I don’t know you,’ he said.", "‘I don’t know you,’ he said.", True),
        ("— Are you there?", "— Are you there?", True),
        ('Click "Save as" when you are done.', 'Click "Save as" when you are done.', False),
        ("Your 5\" screen isn't the users' own.", "Your 5\" screen isn't the users' own.", False),
    ],
)
def test_speech_is_told_from_the_writers_own_words(paragraph, segment, expected):
    assert is_speech(segment, paragraph) == expected
    assert is_speech(segment, paragraph, format_name="SRT")


@pytest.mark.parametrize(
    ("memory", "approved", "form"),
    [
        (INFORMAL, [], Formality.INFORMAL),
        (INFORMAL, FORMAL[:1], Formality.INFORMAL),
        (INFORMAL, FORMAL, Formality.FORMAL),
        (INFORMAL + FORMAL, [], Formality.ANY),
        ([], INFORMAL[:1], Formality.INFORMAL),
        ([], [SentencePair('"Are you there?"', "„Bist du da?“")], Formality.ANY),
        ([SentencePair("Run dir.", "Dann dir ausführen.")] * 9, [], Formality.ANY),
    ],
)
def test_the_memory_or_the_approved_segments_give_the_form_of_address(memory, approved, form):
    address = FormOfAddress(("en", "de"), lambda _: memory)
    address.read(TranslatedSoFar(approved))
    assert address.given is form


def test_a_word_copied_from_the_source_addresses_nobody():
    assert not address_words("Ask Mr du Pont.", "Herr du Pont weiß es.", "en", "de")
    assert list(address_words("Où es-tu, toi ? Si tu veux.", "Dove sei tu?", "fr", "it")) == ["informal"]


def test_a_file_and_a_project_give_the_same_surroundings(tmp_path):
    with Library() as library:
        work = Work.start(library, tmp_path, ["Pressure", "Power", "5.5 kW", '"Come in. You are late. Sit down."'])
        in_project = to_draft(library, work.rows)
    in_file = [due for _, due in open_segments(segments_of(read_file(tmp_path / "a.txt", "de"), "en"))]

    def surroundings(segments):
        return [(each.is_speech, [near.source for near in each.neighbours]) for each in segments]

    assert surroundings(in_project) == surroundings(in_file)
    assert [each.is_speech for each in in_file] == [False] * 3 + [True] * (len(in_file) - 3)
    assert in_file[1].preceding == (Neighbour(Text("Pressure")),)


def test_a_project_is_drafted_in_context(t5_small, tmp_path):
    parts = ["Pump data", "Flow rate", "Pressure", "Power", "5.5 kW", "Weight"]
    prose = ["The chair is old.", "It is made of wood.", "The door is old.", "It is made of wood."]
    address = ["You can close the window.", "Can you send me your address?", '"Can you send me your address?"']
    with Library() as library:
        job = Job("en", "de", models=(t5_small.id,))
        work = Work.start(library, tmp_path, [*parts, *prose, *address], job=job)
        work.confirm(10, "Du kannst das Fenster schließen.")
        pretranslate(library, work.project)
        targets = work.targets
    assert "leistung" in targets[3].lower()
    assert not any(word in targets[3] for word in ("kW", "Druck", "Gewicht"))
    assert [targets[7].split()[0], targets[9].split()[0]] == ["Er", "Sie"]
    assert [list(address_words("", each, "en", "de")) for each in targets[11:]] == [["informal"], ["formal"]]


def test_an_llm_is_shown_a_labels_neighbours_and_keeps_to_the_form_of_most_drafts(llm):
    formal = {"Close your files.": "Schließen Sie Ihre Dateien.", "Open your files.": "Öffnen Sie Ihre Dateien."}

    def says(prompt):
        source = prompt.rpartition("English: ")[2].partition("\n")[0]
        if source == "Power":
            return "Leistung" if "German: Druck" in prompt else "Macht"
        if source == "Save your work." and "formally" in prompt:
            return "Speichern Sie Ihre Arbeit."
        stubborn = {"Print your work.": "Drucke deine Arbeit.", "Save your work.": "Speichere deine Arbeit."}
        return (formal | stubborn | {"Pressure": "Druck"})[source]

    llm.says = says
    segments = [label("Power", "Pressure"), *(Segment(Text(each)) for each in formal)]
    segments += [Segment(Text("Save your work."), is_speech=is_speech) for is_speech in (False, True)]
    with Pipeline(Job("en", "de", EngineChoice.LLM), scoring=False, alone=True) as pipeline:
        drafts = dict(pipeline.draft([*segments, Segment(Text("Print your work."))]))
    assert [drafts[at].target.plain for at in (0, 3, 4)] == [
        "Leistung",
        "Speichern Sie Ihre Arbeit.",
        "Speichere deine Arbeit.",
    ]
    assert [at for at, draft in drafts.items() if "formality.mixed" in [each.code for each in draft.findings]] == [5]
