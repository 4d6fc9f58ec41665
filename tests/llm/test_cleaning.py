import pytest

from dragoman_engines.contract import Candidate, Request, SentencePair
from dragoman_engines.llm.cleaning import best_first, candidate, is_complete
from dragoman_engines.llm.styles import styles
from tests.support import needs_shared, shared_rows

SOURCE, TARGET = "Close the door when you leave the room.", "Schließen Sie die Tür, wenn Sie den Raum verlassen."


def cleaned(reply, source=SOURCE, target="de", source_language="en", **more):
    request = Request(source, source_language, target, **more)
    return candidate(request, styles()["chat"].render(request), reply, finished=True, log_probability=None).text


@pytest.mark.parametrize(
    "reply",
    [
        " {}\n",
        "Here is the translation:\n\n{}",
        "Sure! Here's the German translation of your text: {}",
        "Sure, I can do that.\n{}",
        "Hier ist die Übersetzung:\n{}",
        "German: {}",
        "**Translation:** {}",
        f"English: {SOURCE}\nGerman: {{}}",
        f'The translation of "{SOURCE}" is:\n"{{}}"',
        '"{}"',
        "**{}**",
        "```\n{}\n```",
        "<think>\nThe user wants German.\n</think>\n\n{}",
        "{}\n\nNote: I used the formal address.",
        "{} (Literally: close the door)",
        "{} Note: I used the formal address.",
        "{} Let me know if you need anything else!",
        "{}\nEnglish: The next one.",
    ],
)
def test_what_surrounds_a_translation_is_taken_off(reply):
    assert cleaned(reply.format(TARGET)) == TARGET


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Here is the translation:",
        "<think>The user wants",
        SOURCE,
        "Please shut the door whenever you go outside.",
        "Fermez la porte lorsque vous quittez la pièce.",
        "离开房间时请关门。",
        "I'm sorry, but I cannot help with that request.",
        "Es tut mir leid, aber ich kann diesen Text nicht übersetzen.",
        "Reply with the translation alone.",
        "Schließen Sie die Tür Tür Tür Tür Tür Tür Tür Tür",
        f"{TARGET} {TARGET}",
        f"{TARGET} Dieser Satz ist eine höfliche Aufforderung, wie man sie oft in Hotels und in Büros lesen kann.",
        "Schließen Sie die T\ufffdr.",
        "Das Licht bleibt an.",
        "Die Tür",
        "When you leave, shut up the room door.",
    ],
)
def test_what_is_no_translation_is_rejected(reply):
    assert cleaned(reply, context=(SentencePair("The light stays on.", "Das Licht bleibt an."),)) == ""


@pytest.mark.parametrize(
    ("source", "reply", "target"),
    [
        ("Translation: see page 4", "Übersetzung: siehe Seite 4", "de"),
        ("The translation is ready – see page 4.", "Die Übersetzung ist fertig: siehe Seite 4.", "de"),
        ("Here is the translation:", "Hier ist die Übersetzung:", "de"),
        ("Note: keep it dry.", "Note : gardez-le au sec.", "fr"),
        ('"Stop."', "„Halt.“", "de"),
        ("Sure, why not.", "Okay, warum nicht.", "de"),
        ("Microsoft Windows Server", "Microsoft Windows Server", "de"),
        ("git commit --amend", "git commit --amend", "de"),
        ("No, no, no, no, no, no, no!", "Nein, nein, nein, nein, nein, nein, nein!", "de"),
        ("Contents " + "." * 40 + " 3", "Inhalt " + "." * 40 + " 3", "de"),
        ("One.\nTwo.", "Eins.\nZwei.", "de"),
        ("I am sorry, I cannot translate this.", "Es tut mir leid, ich kann das nicht übersetzen.", "de"),
        ("Save the file in Word.", "ファイルをWordで保存します。", "ja"),
        ("Close the door when you leave.", "Lukk døren når du forlater rommet.", "nb"),
        ("Close the door when you leave.", "Zatvorite vrata kada napustite prostoriju.", "sr-Latn"),
    ],
)
def test_a_translation_that_only_looks_like_a_remark_is_kept(source, reply, target):
    assert cleaned(reply, source, target) == reply


def test_remarks_are_told_from_a_translation_into_english():
    source, target = "Schließen Sie die Tür.", "Close the door."
    assert cleaned(f"Sure, I can do that.\n{target}", source, "en", "de") == target
    assert cleaned(f"{target} I hope this helps!", source, "en", "de") == target
    assert cleaned("I'm sorry, I can't assist with that.", source, "en", "de") == ""
    assert cleaned("He speaks English: very well.", "Er spricht Englisch – sehr gut.", "en", "de").startswith("He")
    assert cleaned("Okay, let's go.\nNote: informal.", "Gut, gehen wir.", "en", "de") == "Okay, let's go."
    assert cleaned("Sure, close it.", "Klar, mach zu.", "en", "de") == "Sure, close it."
    assert cleaned("I hope this helps!", "Ich hoffe, das hilft!", "en", "de") == "I hope this helps!"


def test_a_typed_prefix_stays_as_it_is():
    assert cleaned(" Sie die Tür.", "Close the door.", prefix="Schließen ") == "Schließen Sie die Tür."


def test_a_reply_is_complete_after_its_own_lines_and_not_after_a_preamble():
    request = Request(SOURCE, "en", "de")
    assert not is_complete(request, "Here is the translation:\n\n")
    assert not is_complete(request, "Sure, I can do that.\n")
    assert not is_complete(request, "<think>\nHm.\n")
    assert is_complete(request, f"Here is the translation:\n\n{TARGET}\n")


@needs_shared
@pytest.mark.parametrize(
    "name", ["ntrex/en-de.dev", "ntrex/en-ja.dev", "tm-gnome-help/en-fr.dev", "tm-postgres/en-de.dev"]
)
def test_people_s_translations_pass_unchanged(name):
    rows = shared_rows(name)[:250]
    changed = [row["ref"] for row in rows if cleaned(row["ref"], row["src"], name[-6:-4]) != row["ref"].strip()]
    assert len(changed) <= len(rows) / 100, changed


def test_the_first_reply_stays_first_when_a_later_one_agrees_with_it():
    assert [one.text for one in best_first([*map(Candidate, ["Haus", "Maus", "", "Haus"])])] == ["Haus", "Maus"]
