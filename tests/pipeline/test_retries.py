"""What is done about a bad draft, with scripted models that misbehave on demand."""

from dataclasses import replace

import pytest

from dragoman.alignment.links import Alignment
from dragoman.pipeline import rounds
from dragoman.pipeline.drafts.attempts import Attempt, Translator
from dragoman.pipeline.drafts.steering import SegmentDrafter
from dragoman.quality.findings import Finding, Severity
from dragoman_engines.contract import Ability, Candidate, Request, SentencePair


def scripted(answer, source="en", target="de", asked=None):
    def batch(requests):
        if asked is not None:
            asked.append([request.source for request in requests])
        return enumerate([Candidate(answer(request))] for request in requests)

    return Translator(rounds.Service(batch, 1), Request("", source, target))


def drafted(legs, *sources):
    steering = SegmentDrafter(legs, None, None, None, "")
    return [attempt for _, attempt in sorted(rounds.run([steering.draft(source) for source in sources]))]


@pytest.mark.parametrize(
    ("bad", "check"),
    [
        ("", "empty"),
        ("(Beifall) (Beifall) (Beifall) (Beifall) 12", "repetition"),
        ("Wir haben heute Kisten im Lager gezählt.", "numbers"),
        ("We counted 12 boxes in the store today.", "untranslated"),
        ("Wir haben heute 12 ▁Kisten im Lager gezählt.", "symbols"),
    ],
)
def test_a_bad_draft_is_retried_and_reported_if_it_stays_bad(bad, check):
    source, good = "We counted 12 boxes in the store today.", "Wir haben heute 12 Kisten im Lager gezählt."
    (mended,) = drafted([scripted(lambda request: good if request.candidates > 1 else bad)], source)
    assert (mended.text, mended.faults) == (good, [])
    (stuck,) = drafted([scripted(lambda request: bad)], source)
    assert {finding.check for finding in stuck.faults if finding.is_error} & {check, "drafting"}


def test_a_number_that_the_model_mangles_travels_as_a_stand_in():
    def answer(request):
        return "There are ZX1 people." if "ZX1" in request.source else "There are 2,200,12 people."

    assert (
        drafted([scripted(answer, "da", "en")], "Der er 2.200.112 mennesker.")[0].text == "There are 2,200,112 people."
    )


def test_a_placeholder_that_the_model_always_drops_is_kept_and_flagged():
    (attempt,) = drafted([scripted(lambda request: "etwas Text hier")], "Some text %s more text")
    assert attempt.text.count("%s") == 1
    assert [note.check for note in attempt.notes] == ["drafting"]


def test_a_scale_that_the_model_rightly_changed_is_not_mended():
    (attempt,) = drafted([scripted(lambda request: "市场价值28亿英镑。", target="zh")], "The market is worth £2.8bn.")
    assert (attempt.text, attempt.faults) == ("市场价值28亿英镑。", [])


def test_through_english_each_leg_writes_numbers_its_own_way():
    into = scripted(lambda request: "It weighs 1.500 kg.", "de", "en")
    onward = scripted(lambda request: request.source.replace("It weighs", "Il pèse"), "en", "fr")
    assert drafted([into, onward], "Es wiegt 1.500 kg.")[0].text == "Il pèse 1\u00a0500 kg."


def test_sentences_are_batched_and_repeats_asked_once():
    asked = []
    words = {"It rains.": "Es regnet.", "It snows.": "Es schneit."}
    found = drafted([scripted(lambda request: words[request.source], asked=asked)], "It rains. It snows.", "It rains.")
    assert [attempt.text for attempt in found] == ["Es regnet. Es schneit.", "Es regnet."]
    assert asked == [["It rains.", "It snows."]]


def test_sentences_are_spaced_as_the_target_language_does():
    assert (
        drafted([scripted(lambda request: "下雨了。", target="zh")], "It rains. It pours.")[0].text
        == "下雨了。下雨了。"
    )
    assert (
        drafted([scripted(lambda request: "It rains.", "zh", "en")], "下雨了。下雪了。")[0].text
        == "It rains. It rains."
    )


def unaligned():
    return rounds.Service(lambda pairs: enumerate(Alignment.unknown(*pair) for pair in pairs))


def adapted(answer, source, match):
    model = replace(scripted(answer), abilities=frozenset({Ability.EXAMPLES}))
    ((_, attempt),) = rounds.run([SegmentDrafter([model], None, unaligned(), None, "").draft(source, [match])])
    return attempt


@pytest.mark.parametrize(
    ("source", "match"),
    [
        ("Click here to disable it.", SentencePair("Click here to enable it.", "Hier klicken, um es zu aktivieren.")),
        ("Keep the pressure > 5 bar.", SentencePair("Keep the pressure < 5 bar.", "Den Druck unter 5 bar halten.")),
        ("Now shut every rear door.", SentencePair("Now open one front door.", "Jetzt eine Vordertür öffnen.")),
    ],
)
def test_a_match_that_the_model_only_copies_is_flagged(source, match):
    assert {note.check for note in adapted(lambda request: match.target, source, match).notes} == {"match"}


def test_one_name_that_became_two_is_not_exchanged_blindly():
    match = SentencePair("Today Smith called Smith at home.", "Heute rief Smith Smith zu Hause an.")
    right = "Heute rief Jones Brown zu Hause an."
    assert adapted(lambda request: right, "Today Jones called Brown at home.", match).text == right


def test_another_try_keeps_the_doubts_and_the_capitals_of_the_first():
    doubt = Finding("match", Severity.WARNING, "It may be unrepaired")
    earlier = Attempt("ALT", notes=(doubt,), adapted=True, source="NEW TEXT", finish=str.upper)
    model = scripted(lambda request: "neuer Text")
    ((_, (attempt,)),) = rounds.run([model.again(earlier, model.request("New text"))])
    assert (attempt.text, attempt.notes, attempt.adapted) == ("NEUER TEXT", (doubt,), True)


def test_one_sentence_left_untranslated_among_others_is_an_error():
    german = {"The house is very small.": "Das Haus ist sehr klein.", "It has a red roof.": "Es hat ein rotes Dach."}
    model = scripted(lambda request: german.get(request.source, request.source))
    (attempt,) = drafted([model], " ".join([*german, "Never open the door at night."]))
    assert [fault.check for fault in attempt.faults if fault.is_error] == ["untranslated"]
