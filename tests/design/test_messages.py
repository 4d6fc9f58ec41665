import json
import pickle

from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Front, Message, from_json, to_json, verbatim, word
from dragoman_messages.templates import fill


def nested():
    skipped = Message("operations.skipped", things=[Message("system.disk-full"), "{a|#}"])
    return Message("operations.first-language", cause=DragomanError(skipped), language="de").about("a {b}.txt")


def test_values_are_filled_in_and_stay_text():
    assert nested() == "a {b}.txt: skipped the disk is full, {a|#}. This is de."


def test_a_number_chooses_its_plural_form():
    assert [fill("{n:# file|# files}", {"n": n}) for n in (0, 1, 1200)] == ["0 files", "1 file", "1,200 files"]
    assert fill("{n:# plik|# pliki|# plików}", {"n": 5}, lambda number: 2) == "5 plików"


def test_each_front_has_its_own_advice():
    message = Message("operations.target-detected", language="German")
    assert "--to" in word(message, Front.TERMINAL)
    assert word(message, Front.WINDOW) == message == "the translations look like German."


def test_a_message_can_be_worded_after_it_was_stored_or_sent():
    stored = from_json(json.loads(json.dumps(to_json(nested()))))
    sent = pickle.loads(pickle.dumps(DragomanError(nested()))).message
    for message in stored, sent:
        assert (message, message.code) == (nested(), "operations.first-language")
        assert word(message, Front.WINDOW, "<{}>".format) == (
            "a {b}.txt: <<skipped <the disk is full>, {a|#}>. This is de.>"
        )


def test_what_the_catalogue_cannot_word_keeps_its_text():
    gone = from_json({"code": "system.gone", "text": "Old words"})
    changed = from_json({"code": "operations.skipped", "text": "Old words", "values": {"what": 1}})
    for message in gone, changed, verbatim("Old words"), from_json("Old words"):
        assert word(message, Front.WINDOW, str.upper) == "Old words"
