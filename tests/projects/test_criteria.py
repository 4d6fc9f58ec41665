import json
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from dragoman.formats.places import PlaceKind
from dragoman.formats.units import Origin, Status
from dragoman.library import preferences
from dragoman.projects.checks.checking import record_verdicts
from dragoman.projects.criteria import Criteria, Repetitions, SortOrder, kinds_of_places, match_range, moment_of
from dragoman.projects.edits.editing import save_target
from dragoman.projects.filtering import Filter, Search, SearchSide, segment_ids
from dragoman.projects.intake.adding import add_file
from dragoman.projects.saved_filters import delete_filter, save_filter, saved_filters
from dragoman.quality.verdict import Verdict
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from tests.projects.commanding import project_command  # noqa: F401

SOURCES = ["Stop.", "Open the valve.", "Wait a little longer now.", "Open the valve.", "Stop.", "Open the valve."]


def places(work, wanted=None, **criteria):
    wanted = replace(wanted or Filter(), criteria=Criteria(**criteria))
    return [work.ids.index(each) for each in segment_ids(work.library, work.project.id, wanted)]


def test_repetitions_count_through_all_documents_and_lose_no_source(start):
    work = start(SOURCES)
    assert places(work, repetitions=Repetitions.REPEATED) == [0, 1, 3, 4, 5]
    assert places(work, repetitions=Repetitions.FIRST) == [0, 1]
    work.confirm(0, "Halt.")
    assert places(work, Filter(statuses=frozenset({Status.NEW, Status.DRAFT})), repetitions=Repetitions.ONCE) == [
        1,
        2,
        4,
    ]
    add_file(work.library, work.project, work.file("b.txt", [SOURCES[2]]))
    assert places(work, Filter(work.document.id), repetitions=Repetitions.FIRST) == [0, 1, 2]


def test_conditions_combine(start):
    work = start(SOURCES)
    preferences.AUTHOR.set("Anna")
    save_target(work.library, work.ids[1], Text("Ventil auf."), Origin.MEMORY, 85)
    preferences.AUTHOR.set("Ben")
    save_target(work.library, work.ids[2], Text("Warten."), Origin.MEMORY, 70)
    work.confirm(0, "Halt.")
    assert places(work, match=(75, 99)) == [1]
    assert places(work, match=(0, 74)) == [0, 2, 3, 5]
    assert places(work, origins=(Origin.REPEAT,)) == [4]
    assert places(work, author="ben") == places(work, author="Ben", changed_since="1h") == [0, 2]
    assert places(work, author="Ben", origins=(Origin.MEMORY,)) == [2]
    assert places(work, Filter(search=Search("valve")), changed_since="today") == [1]
    assert places(work, changed_since=f"{datetime.now() + timedelta(1):%Y-%m-%d}") == []


def test_each_order_keeps_the_reading_order_among_equals(start):
    work = start(SOURCES)
    assert places(work, order=SortOrder.LONGEST) == [2, 1, 3, 5, 0, 4]
    assert places(work, order=SortOrder.SHORTEST, repetitions=Repetitions.ONCE) == [0, 1, 2]
    assert places(work, order=SortOrder.FREQUENT) == [1, 3, 5, 0, 4, 2]
    work.stand(["Halt.", "Auf.", "Warten."])
    risks = zip(work.rows, (0.1, 0.3, 0.2), strict=False)
    record_verdicts(work.library, work.project.id, [(row, Verdict((), risk)) for row, risk in risks])
    assert places(work, order=SortOrder.RISKY) == [1, 2, 0, 3, 4, 5]


@pytest.mark.parametrize(("read", "typed"), [(moment_of, "03/04/2026"), (match_range, "99-75"), (match_range, "high")])
def test_what_is_no_time_or_range_is_named(read, typed):
    with pytest.raises(DragomanError, match=typed):
        read(typed)


def test_a_saved_filter_serves_every_project_unless_it_holds_a_projects_words(start):
    work, other = start(SOURCES), start(["Go."], name="other")
    criteria = Criteria(Repetitions.ONCE, (75, 99), (Origin.NMT,), "Anna", "today", SortOrder.RISKY)
    general = Filter(statuses=frozenset({Status.DRAFT}), flagged=True, criteria=criteria)
    own = Filter(search=Search("valve", whole_words=True), side=SearchSide.SOURCE)
    save_filter(work.project, " Review ", replace(general, document_id=work.document.id))
    save_filter(work.project, "Valves", own)
    assert saved_filters(work.project) == {"Review": general, "Valves": own}
    assert saved_filters(other.project) == {"Review": general}
    delete_filter(work.project, "valves")
    assert list(saved_filters(work.project)) == ["Review"]


def test_the_command_sorts_saves_and_uses_a_filter(start, dragoman):
    start(SOURCES)
    listing = "project", "segments", "job", "--json"
    first = dragoman(*listing, "--repetitions", "once", "--sort", "longest", "--save-as", "Long").stdout
    assert [json.loads(line)["source"] for line in first.splitlines()] == [SOURCES[2], SOURCES[1], SOURCES[0]]
    assert dragoman(*listing, "--saved", "long").stdout == first
    assert dragoman("project", "filters", "job", "--delete", "Long").stdout == ""


def test_segments_are_filtered_by_their_place(start, project_command):  # noqa: F811
    work = start("# Pump\n\nFill it.\n\n- Stop.\n\n## Care\n", file="a.md")
    assert kinds_of_places(work.library, work.project.id) == ["text", "heading", "list-item"]
    assert places(work, places=(PlaceKind.TEXT,)) == [1]
    assert places(work, places=(PlaceKind.HEADING,), order=SortOrder.LONGEST) == [0, 3]
    listed = project_command(
        "segments", "job", "--place", "heading", "--place", "list-item", "--save-as", "x", "--json"
    )
    assert [json.loads(line)["source"] for line in listed.stdout.splitlines()] == ["Pump", "Stop.", "Care"]
    assert saved_filters(work.project)["x"].criteria.places == (PlaceKind.HEADING, PlaceKind.LIST_ITEM)
