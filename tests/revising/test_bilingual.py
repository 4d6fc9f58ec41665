"""Revising the files of Trados and memoQ."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from dragoman.formats.reading import read_bytes
from dragoman.pipeline.job import Job
from dragoman.projects import steps
from dragoman.projects.delivery.translations import translated
from dragoman.projects.edits import recutting
from dragoman.projects.edits.comments import add_comment, comments_on
from dragoman.projects.intake.packages import return_package
from dragoman.projects.intake.starting import add_paths
from dragoman.projects.numbering import Numbering
from dragoman.projects.project import create_project
from dragoman.projects.review.decisions import decide
from dragoman.projects.review.received import received
from dragoman.text.nesting import is_well_nested
from dragoman.text.tagged import Text
from dragoman.text.tracking import TrackedPart, as_accepted, changes_in, untracked, with_edits
from dragoman_messages.errors import DragomanError
from tests.formats.ooxml.building import SAMPLES
from tests.projects.jobs import Work
from tests.revising.reviser import ME, SDL, spelt_targets

TRADOS = f"""<xliff xmlns:sdl="{SDL[1:-1]}" xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2" sdl:version="1.0">
<doc-info xmlns="{SDL[1:-1]}"><rev-defs><rev-def id="r1" type="Delete" author="Tom" date="05/04/2019 20:51:02"/>
<rev-def id="r2" author="Una" date="05/04/2019 20:51:15"/></rev-defs></doc-info>
<file original="a.docx" datatype="x-sdlfilterframework2" source-language="en-GB" target-language="de-DE"><body>
<trans-unit id="p1"><source>Press <g id="8">Start</g> and wait. Clean it<x id="9"/> well every month.</source>
<seg-source><mrk mtype="seg" mid="1">Press <g id="8">Start</g> and wait.</mrk> <mrk mtype="seg" mid="2">Clean it<x id="9"/> well every month.</mrk></seg-source>
<target><mrk mtype="seg" mid="1">Drücke <g id="8">Start</g> und warte.</mrk> <mrk mtype="seg" mid="2">Reinige es<x id="9"/> <mrk mtype="x-sdl-deleted" sdl:revid="r1">oft</mrk><mrk mtype="x-sdl-added" sdl:revid="r2">jeden Monat gut</mrk>.</mrk></target>
<sdl:seg-defs><sdl:seg id="1" conf="Translated" origin="tm" percent="100"/><sdl:seg id="2" conf="Translated"/></sdl:seg-defs></trans-unit>
<trans-unit id="p2"><source>Enjoy.</source><seg-source><mrk mtype="seg" mid="3">Enjoy.</mrk></seg-source>
<target><mrk mtype="seg" mid="3">Viel Spaß.</mrk></target><sdl:seg-defs><sdl:seg id="3" conf="Translated"/></sdl:seg-defs></trans-unit>
</body></file></xliff>"""  # noqa: E501
INCOMING = "Reinige es<9> [-oft-][+jeden Monat gut+]."


@pytest.fixture
def work(start):
    return start(TRADOS, file="a.sdlxliff")


def tracked(work):
    return translated(work.library, work.project, work.document, ME)


def settle(work, at, which, *, accept):
    target = received(work.library, work.project)[work.ids[at]]
    decide(work.library, work.ids[at], target, list(changes_in(target))[which].key, accept=accept)


_WORDS = st.lists(st.sampled_from(["a", "bb", " ", ".", "猫", "<1>x y</1>", "<2/>", "<3><4>z</4> a</3>"]), max_size=9)


@given(_WORDS, _WORDS)
def test_edits_accept_to_the_new_text_and_reject_to_the_old(old, new):
    old, new = Text.parse("".join(old)), Text.parse("".join(new))
    edits = with_edits(untracked(old), new)
    assert as_accepted(edits) == new
    assert Text.of(each.part for each in edits if each.is_deleted or not each.changes) == old
    assert is_well_nested(Text.of(each.part for each in edits if not each.changes))
    assert all(isinstance(each, TrackedPart) for each in edits)


def test_edits_are_tracked_in_the_revisers_name_as_studio_writes_them(work):
    work.confirm(0, "Drücken Sie <1>Start</1> und warten Sie.", reviewed=True)
    add_comment(work.library, work.ids[0], "Formal address.", for_client=True)
    data = tracked(work)
    first = "[-Drücke-][+Drücken Sie+] <8>Start</> und [-warte-][+warten Sie+]."
    assert spelt_targets(data) == [first, INCOMING, "Viel Spaß."]
    ours = [dict(each.attrib) for each in etree.fromstring(data).iter(f"{SDL}rev-def")][2:4]
    signed = {"author": ME.name, "date": "03/04/2026 05:06:07"}
    assert [{**each, "id": ""} for each in ours] == [{"id": "", "type": "Delete", **signed}, {"id": "", **signed}]
    unit = read_bytes("a.sdlxliff", data).units[0]
    assert (unit.status, "Formal address." in unit.notes) == ("reviewed", True)


@pytest.mark.parametrize(
    ("at", "target", "spelt"),
    [
        (0, "Drücke Start und warte.", "Drücke [-<8>Start</>-][+Start+] und warte."),
        (0, "<1>Drücke Start</1> und warte.", "[-Drücke -]<8>[+Drücke +]Start</> und warte."),
        (1, "Reinige es<1/> jeden Tag gut.", "Reinige es<9> [-oft-][+jeden [-Monat-]Tag gut+]."),
        (2, "", "[-Viel Spaß.-]"),
    ],
)
def test_rejecting_gives_back_tags_and_other_peoples_changes(work, at, target, spelt):
    work.type(at, target)
    assert spelt_targets(tracked(work))[at] == spelt
    assert spelt_targets(tracked(work), ME.name) == spelt_targets(TRADOS.encode())


def test_incoming_changes_are_decided_one_by_one_and_the_rest_stay(work):
    target = received(work.library, work.project)[work.ids[1]]
    listed = [(change.author, change.is_deletion, str(text)) for change, text in changes_in(target).items()]
    assert listed == [("Tom", True, "oft"), ("Una", False, "jeden Monat gut")]
    work.type(1, "Putze es<1/> jeden Monat gut.")
    settle(work, 1, 1, accept=False)
    assert work.targets[1] == "Putze es<1/> ."
    assert spelt_targets(work.delivered.encode())[1] == "Putze es<9> [-oft-]."
    settle(work, 1, 0, accept=False)
    assert spelt_targets(tracked(work))[1] == "[-Reinige-][+Putze+] es<9> oft."
    with pytest.raises(DragomanError, match="already"):
        settle(work, 1, 0, accept=True)
    for _ in range(3):
        steps.undo(work.library, work.project.id)
    settle(work, 1, 0, accept=True)
    assert spelt_targets(work.delivered.encode())[1] == "Reinige es<9> [+jeden Monat gut+]."


def test_memoq_gets_its_own_marks(start):
    work = start((SAMPLES / "kettle.mqxliff").read_text("utf-8"), file="a.mqxliff")
    work.type(1, work.targets[1].replace("reinigen", "putzen"))
    marks = [dict(each.attrib) for each in etree.fromstring(tracked(work)).iter("{*}mrk")]
    signed = {"mtype": "x-mq-tc", "{MQXliff}tcuser": ME.name, "{MQXliff}tctime": "2026-03-04T05:06:07Z"}
    assert marks[1:] == [signed | {"{MQXliff}tctype": kind} for kind in ("del", "ins")]
    settle(work, 1, 0, accept=False)
    assert spelt_targets(tracked(work))[1] == "Mit <1>Essig<1> nur <2>das Sieb<2> [-reinigen-][+putzen+]."


def test_a_return_package_has_the_changes_tracked(library, tmp_path):
    work = Work(library, create_project(library, "job", Job("en-GB", "de-DE")), tmp_path)
    add_paths(library, work.project, [SAMPLES / "kettle.sdlppx"])
    work.confirm(0, "Neu.")
    assert "[+Neu.+]" in spelt_targets(return_package(library, work.project, work.document.package.file_id, ME))


def segments(work):
    root = etree.fromstring(work.delivered.encode())
    markers = [(each.get("mid"), "".join(each.itertext())) for each in root.iterfind(".//{*}seg-source/{*}mrk")]
    assert [mid.replace("_x0020_", " ") for mid, _ in markers] == [each.get("id") for each in root.iter(f"{SDL}seg")]
    return markers


def test_a_split_gives_two_lettered_segments_and_keeps_the_work(work):
    work.confirm(2, "Viel Freude.")
    add_comment(work.library, work.ids[0], "Mine.")
    recutting.split(work.library, work.ids[0], len("Press Start "))
    assert segments(work)[:2] == [("1_x0020_a", "Press Start"), ("1_x0020_b", "and wait.")]
    assert work.targets == ["Drücke <1>Start</1> und warte.", "", "Reinige es<1/> jeden Monat gut.", "Viel Freude."]
    assert work.statuses == ["draft", "new", "confirmed", "confirmed"]
    assert list(map(Numbering(work.library, work.project.id).number_of, work.ids)) == ["1", "1a", "2", "3"]
    assert [each.text for each in comments_on(work.library, work.ids[0])] == ["Mine."]
    work.confirm(0, "Drücke <1>Start</1>")
    work.confirm(1, "und warte.")
    assert spelt_targets(tracked(work))[:3] == ["Drücke <8>Start</> [-und warte.-]", "[+und warte.+]", INCOMING]
    recutting.merge(work.library, work.ids[0])
    assert segments(work)[0] == ("1_x0020_a", "Press Start and wait.")
    assert work.targets[0] == "Drücke <1>Start</1> und warte."


def test_a_merge_joins_sources_targets_and_tracked_changes_and_can_be_undone(work):
    work.type(1, "Putze es<1/> jeden Monat gut.")
    settle(work, 1, 0, accept=True)
    recutting.merge(work.library, work.ids[0])
    assert segments(work) == [("1", "Press Start and wait. Clean it well every month."), ("3", "Enjoy.")]
    merged = "Drücke <8>Start</> und warte. [-Reinige-][+Putze+] es<9> [+jeden Monat gut+]."
    assert spelt_targets(tracked(work))[0] == merged
    with pytest.raises(DragomanError, match="one paragraph"):
        recutting.merge(work.library, work.ids[0])
    with pytest.raises(DragomanError, match="two tags of a pair"):
        recutting.split(work.library, work.ids[0], len("Press St"))
    steps.undo(work.library, work.project.id)
    assert work.targets[:2] == ["Drücke <1>Start</1> und warte.", "Putze es<1/> jeden Monat gut."]


def test_an_untranslated_copy_of_the_source_does_not_become_a_translation(start):
    copied = (
        TRADOS.replace("Drücke", "Press").replace("und warte", "and wait").replace(' conf="Translated" origin="tm"', "")
    )
    work = start(copied, file="a.sdlxliff")
    recutting.split(work.library, work.ids[0], len("Press "))
    assert work.targets[:2] == spelt_targets(work.delivered.encode())[:2] == ["", ""]
