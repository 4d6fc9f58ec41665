"""Learning with the real model and the real trainer."""

import json

import pytest
from filelock import FileLock

from dragoman import translate
from dragoman.learning import training
from dragoman.memory.learnt import learnt_folder, learnt_from
from dragoman.operations.context import JobContext
from dragoman.operations.learning import learn
from dragoman_messages.errors import Cancelled
from tests.learning.client import NEWS, PAIRS, add_pairs
from tests.support import T5_SMALL

# No pair is a match for it.
UNSEEN = "If the motor is loud, then clean the filter and the hose of the pump."


def drafts(*sources, **options):
    return [each.text for each in translate(list(sources), source="en", to="de", models=[T5_SMALL], **options)]


def test_learning_is_stopped_resumed_used_topped_up_and_forgotten(t5_small, library, dragoman, tmp_path, monkeypatch):
    memory_id, words = add_pairs(tmp_path), ("Triebwerk", "Siebkorb", "Leitrohr", "Förderwerk")
    plain, news = drafts(UNSEEN, NEWS)
    assert not any(word in plain for word in words)

    def stop_after_a_checkpoint(task, done, total):
        if task.code == "learning.training" and done > 100:
            raise Cancelled

    monkeypatch.setattr(training, "_SECONDS_BETWEEN_CHECKPOINTS", 0.5)
    with pytest.raises(Cancelled), JobContext(stop_after_a_checkpoint) as context:
        learn(context, "client", model=T5_SMALL)
    (stopped,) = learnt_from(library, [memory_id])
    assert stopped.checkpoint.exists()
    assert not stopped.version

    done = dragoman("learn", "client", "--model", T5_SMALL, "--json")
    report = json.loads(done.stdout)
    assert "Going on from" in done.stderr
    assert (report["outcome"], report["pairs"], report["held"]) == ("kept", len(PAIRS) - 22, 22)
    assert report["after"] > report["before"] + 20
    assert {(each["source"], each["memory"]) for each in report["examples"]} < set(PAIRS)
    assert report["examples"]
    learnt, unlike = drafts(UNSEEN, NEWS, tm=["client"])
    assert sum(word in learnt for word in words) >= 2
    assert unlike == news
    assert "already learnt" in dragoman("learn", "client", "--model", T5_SMALL).stdout

    verbs = {"Check": "prüfen", "Clean": "säubern", "Replace": "tauschen", "Open": "öffnen", "Remove": "abnehmen"}
    times = {"daily": "täglich", "first": "zuerst", "now": "jetzt", "again": "erneut"}
    more = [
        (f"{verb} the wheel {time}.", f"Rollstück {times[time]} {verbs[verb]}.") for verb in verbs for time in times
    ]
    add_pairs(tmp_path, more)
    done = dragoman("learn", "client", "--model", T5_SMALL)
    assert "Adding to what was learnt" in done.stderr
    assert "It is kept" in done.stdout
    (topped_up,) = learnt_from(library, [memory_id])
    assert [path.name for path in topped_up.folder.glob("*/")] == [topped_up.version]
    assert topped_up.entries == len(PAIRS) + len(more)

    dragoman("learn", "client", "--forget")
    assert not list(learnt_folder(library).glob("*/"))


def test_what_cannot_be_learnt_is_refused_with_the_reason(t5_small, library, dragoman, tmp_path):
    def refusal(*arguments):
        return dragoman("learn", *arguments, "--model", T5_SMALL, expect=1).stderr

    assert "no memory called" in refusal("client")
    add_pairs(tmp_path, PAIRS[:50])
    assert "has 50 pairs" in refusal("client")
    assert "Nothing has been learnt" in refusal("client", "--forget")
    add_pairs(tmp_path, [(f"{source} Wait {at} s.", f"{at + 1} s") for at, (source, _) in enumerate(PAIRS)], "askew")
    assert "passes the checks" in refusal("askew")
    with FileLock(learnt_folder(library) / ".lock"):
        assert "Another learning is running" in refusal("askew")
    assert not list(learnt_folder(library).glob("*/"))
