import random
from itertools import chain, pairwise

import pytest

from dragoman.projects.delivery.exporting import export_project
from dragoman.projects.edits import comments, editing
from dragoman.projects.edits.split_merge import merge_with_next, split_segment
from dragoman.projects.files import ExportKind
from dragoman.projects.history import translated_predecessors
from dragoman.projects.intake.adding import update_file
from dragoman.projects.intake.outcome import NotAVersionError
from dragoman.projects.intake.pairing import VersionPairing
from dragoman.projects.steps import undo

ALONE = {"propagation": editing.Propagation.NONE}
TWIN = "Cut the power. Wait a minute."


def update(work, content, name=None, **options):
    path = work.file(name or work.document.name, content)
    return update_file(work.library, work.project, work.document, path, **options)


def earlier(work):
    return [[str(each.target) for each in translated_predecessors(work.library, its)] for its in work.ids]


def commented(work):
    said = {row.source.plain: comments.comments_on(work.library, row.id) for row in work.rows if row.comments}
    return {source: [each.text for each in found] for source, found in said.items()}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["Filter", TWIN, "Pump", TWIN], ["Filter", "Pump", TWIN]),
        (["Filter", TWIN, "Pump", TWIN, "End"], ["Pump", TWIN, "End"]),
        (["Filter", TWIN, TWIN, "End"], ["Filter", TWIN, "End"]),
        (["The oil filter", TWIN, "The water pump", TWIN], ["The water pumps", TWIN, "The oil filters"]),
    ],
)
def test_of_two_equal_paragraphs_the_one_that_stays_keeps_its_own_work(start, library, before, after):
    work = start(before)
    first, second = (at for at, source in enumerate(work.sources) if source == "Cut the power.")
    work.type(first, "Strom aus.")
    merge_with_next(library, work.ids[second])
    work.confirm(second, "Abschalten und warten.")
    done = update(work, after)
    assert [(row.source.plain, row.target.plain, row.status) for row in work.rows if row.target.plain] == [
        (TWIN, "Abschalten und warten.", "confirmed")
    ]
    assert [lost.target.plain for lost in done.lost] == ["Strom aus."]


def test_a_doubled_paragraph_leaves_the_work_where_it_was(start, library):
    work = start(["Filter", "Pump", "Drain it.", "End"])
    work.type(2, "Entleeren.")
    comments.add_comment(library, work.ids[2], "The pump?")
    update(work, ["Filter", "Drain it.", "Pump", "Drain it.", "End"])
    assert [(row.target.plain, row.comments) for row in work.rows[1::2]] == [("", 0), ("Entleeren.", 1)]


@pytest.mark.parametrize("moved", [False, True])
def test_an_edited_sentence_is_found_however_far_it_is(start, library, moved):
    steps = [f"Check seal number {number} for wear." for number in range(60)]
    work = start(["Manual", *steps, "Tighten the nut to 12 Nm.", "End"])
    work.type(61, "Mutter mit 12 Nm anziehen.")
    comments.add_comment(library, work.ids[61], "Dry?")
    edited = "Tighten the nut to 18 Nm."
    done = update(work, [edited, "Manual", *steps, "End"] if moved else ["Manual", edited, "End"])
    row = work.rows[work.sources.index(edited)]
    assert (row.status, row.target.plain, done.lost, commented(work)) == ("new", "", (), {edited: ["Dry?"]})
    assert list(filter(None, earlier(work))) == [["Mutter mit 12 Nm anziehen."]]
    update(work, ["Manual", "Tighten the nut to 19 Nm.", "End"], force=True)
    assert earlier(work)[1] == ["Mutter mit 12 Nm anziehen."]


def test_merges_and_splits_outlast_the_joining_splitting_and_editing_of_paragraphs(start, library):
    work = start(["Stop. Look. Listen well.", "Lift the lid and add oil.", "Go on. Be quick. Rest."])
    merge_with_next(library, work.ids[0])
    split_segment(library, work.ids[2], len("Lift the lid "))
    merge_with_next(library, work.ids[5])
    targets = ["Halt, schau.", "Hör zu.", "Deckel heben", "und ölen.", "Weiter.", "Schnell ruhen."]
    for at, target in enumerate(targets):
        work.confirm(at, target)
    done = update(work, ["Now then. Stop. Look. Listen well. Lift the lid and add oil.", "Go on.", "Be quick. Rest."])
    assert (work.targets, done.kept) == (["", *targets], 6)


def test_sentences_that_became_one_bring_all_their_work(start, library):
    work = start(["Intro", "Before you begin", "read the safety notes", "End"])
    for at, target in ((1, "Vor Beginn"), (2, "Hinweise lesen")):
        work.type(at, target)
        comments.add_comment(library, work.ids[at], f"On {at}")
    done = update(work, ["Intro", "Before you begin, read the safety notes", "End"])
    assert (sorted(earlier(work)[1]), done.lost) == (["Hinweise lesen", "Vor Beginn"], ())
    assert list(commented(work).values()) == [["On 1", "On 2"]]


def test_new_formatting_leaves_the_translation_as_a_draft(start):
    work = start("<p>Press Start now.</p>", file="a.html")
    work.confirm(0, "Jetzt Start drücken.")
    update(work, "<p>Press <b>Start</b> now.</p>")
    assert (work.targets, work.statuses) == (["Jetzt <1>Start</1> drücken."], ["draft"])


def test_strings_go_by_their_keys(start, library):
    work = start('{"door": "Open", "shop": "Open", "bye": "See you", "ok": "OK"}', file="a.json")
    work.confirm(0, "Öffnen", **ALONE)
    work.confirm(1, "Geöffnet", **ALONE)
    work.type(2, "Bis dann")
    update(work, '{"bye": "Farewell", "ok": "OK", "shop": "Open", "door": "Open"}')
    assert (work.targets, earlier(work)[0]) == (["", "", "Geöffnet", "Öffnen"], ["Bis dann"])


def test_work_that_has_gone_is_named_and_comes_back_with_undo(start, library):
    work = start(["Manual for the pump", "Wear gloves.", "Nobody has read this.", "End"])
    work.type(1, "Handschuhe tragen.")
    comments.add_comment(library, work.ids[1], "Which kind?")
    done = update(work, ["Manual for the pump", "Prices on request.", "End"])
    assert [lost.message for lost in done.lost] == [
        "segment 2 'Wear gloves.' has gone, and with it the translation 'Handschuhe tragen.', the comment 'Which kind?'"
    ]
    assert commented(work) == {}
    undo(library, work.project.id)
    assert (work.targets[1], commented(work)) == ("Handschuhe tragen.", {"Wear gloves.": ["Which kind?"]})


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        (ExportKind.REVIEW, "file for review"),
        (ExportKind.XLIFF, "file for review"),
        (ExportKind.DELIVERY, "translation of a.txt"),
        (None, "no text in common"),
    ],
)
def test_a_file_that_is_no_version_is_refused_unless_the_user_insists(start, library, kind, cause):
    work = start(["Open the valve.", "Close the lid.", "Nobody has translated this long sentence yet."])
    work.confirm(0, "Ventil öffnen.")
    work.confirm(1, "Deckel schließen.")
    path = (
        export_project(library, work.project, work.folder, kind=kind)[0][0] if kind else work.file("b.txt", "Dear Sir")
    )
    with pytest.raises(NotAVersionError, match=cause):
        update_file(library, work.project, work.document, path)
    assert work.document.name == "a.txt"
    assert update_file(library, work.project, work.document, path, force=True).document.name == path.name


def test_a_new_version_is_delivered_under_its_own_name(start, library):
    work = start(["One"], file="guide.txt")
    update(work, ["One", "Two"], "guide_rev2.txt")
    assert export_project(library, work.project, work.folder)[0][0].name == "guide_rev2.de.txt"
    undo(library, work.project.id)
    assert work.document.name == "guide.txt"


@pytest.mark.parametrize("seed", range(40))
def test_repeats_follow_their_headings_when_sections_move_and_go(seed):
    chance = random.Random(seed)
    sections = [[(f"Heading {at}", at), *((chance.choice("AB"), (at, k)) for k in range(3))] for at in range(12)]
    old = list(chain(*sections))
    new = list(chain(*chance.sample(sections, 9)))
    pairing = VersionPairing([text for text, _ in old], [text for text, _ in new])
    pairing.pair_equal()
    assert [old[pairing.old_of[at]] for at in range(len(new))] == new


@pytest.mark.parametrize("seed", range(12))
def test_a_comment_stays_with_its_sentence_through_any_revision(start, library, seed):
    chance = random.Random(seed)
    words = ["pump", "valve", "filter", "seal", "motor", "cable", "switch", "cover", "screw", "spring", "hose", "tank"]
    sentences = [f"Check the {' and '.join(chance.sample(words, 3))} for {at} hours." for at in range(10, 40)]
    cuts = sorted(chance.sample(range(1, 30), 14))
    paragraphs = [list(range(start, end)) for start, end in pairwise([0, *cuts, 30])]
    work = start([" ".join(sentences[at] for at in paragraph) for paragraph in paragraphs])
    for at, segment_id in enumerate(work.ids):
        comments.add_comment(library, segment_id, str(at))
    for _ in range(6):
        here, there = chance.sample(range(len(paragraphs)), 2)
        match chance.choice(["move", "delete", "edit", "join", "split"]):
            case "move":
                paragraphs.insert(there, paragraphs.pop(here))
            case "delete":
                del paragraphs[here]
            case "edit":
                edited = chance.choice(paragraphs[here])
                sentences[edited] = sentences[edited].replace("hours", "days")
            case "join":
                paragraphs[here : here + 2] = [list(chain(*paragraphs[here : here + 2]))]
            case "split":
                paragraphs[here : here + 1] = filter(None, [paragraphs[here][:1], paragraphs[here][1:]])
    done = update(work, [" ".join(sentences[at] for at in paragraph) for paragraph in paragraphs])
    staying = set(chain(*paragraphs))
    assert commented(work) == {sentences[at]: [str(at)] for at in staying}
    assert {int(lost.comments[0]) for lost in done.lost} == set(range(30)) - staying
