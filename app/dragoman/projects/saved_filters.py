"""Filters that the user has named. One with text to find is kept with its project, so that a purge reaches it."""

from contextlib import suppress
from dataclasses import asdict, fields, replace
from typing import Any

from dragoman.formats.places import PlaceKind
from dragoman.formats.units import Origin, Status
from dragoman.library.names import same_name, tidy_name
from dragoman.library.user_data import FILTERS
from dragoman.projects.criteria import Criteria, Repetitions, SortOrder
from dragoman.projects.filtering import Filter, Search, SearchSide
from dragoman.projects.project import Project
from dragoman.quality.mqm import MqmSeverity
from dragoman_messages.errors import DragomanError

# What the stored values of these fields become. The others are stored as they are.
_SETS = {"statuses": Status, "origins": Origin, "marked_as": MqmSeverity}


def saved_filters(project: Project) -> dict[str, Filter]:
    """Return the filters that can be used in a project, by name."""
    filters = {}
    for name, stored in sorted((FILTERS.get() | FILTERS.get(project.uid)).items()):
        # A later release may have saved one with a condition that this one lacks.
        with suppress(TypeError, ValueError):
            filters[name] = _unpacked(stored)
    return filters


def saved_filter(project: Project, name: str) -> Filter:
    for known, wanted in saved_filters(project).items():
        if same_name(known, name):
            return wanted
    raise DragomanError("filters.not-found", name=name)


def save_filter(project: Project, name: str, wanted: Filter) -> str:
    """Save a filter in place of any of that name, and return the name as it is stored. Its document is left out."""
    if not (name := tidy_name(name)):
        raise DragomanError("filters.name-needed")
    wanted = replace(wanted, document_id=None, search=wanted.search if wanted.search and wanted.search.text else None)
    owner = project.uid if wanted.search else None
    FILTERS.set(_without(name, owner) | {name: _packed(wanted)}, owner)
    if not owner:
        FILTERS.set(_without(name, project.uid) or None, project.uid)
    return name


def delete_filter(project: Project, name: str) -> None:
    saved_filter(project, name)
    owner = project.uid if any(same_name(each, name) for each in FILTERS.get(project.uid)) else None
    FILTERS.set(_without(name, owner) or None, owner)


def _without(name: str, owner: str | None) -> dict[str, Any]:
    return {known: stored for known, stored in FILTERS.get(owner).items() if not same_name(known, name)}


def _packed(wanted: Filter) -> dict[str, Any]:
    values, unset = asdict(wanted), asdict(Filter())
    changed = {each.name: values[each.name] for each in fields(Filter) if values[each.name] != unset[each.name]}
    return {name: sorted(value) if name in _SETS else value for name, value in changed.items()}


def _unpacked(stored: dict[str, Any]) -> Filter:
    values = dict(stored)
    values.update((name, frozenset(map(kind, stored.get(name, ())))) for name, kind in _SETS.items())
    values["side"] = SearchSide(stored.get("side", SearchSide.BOTH))
    values["search"] = Search(**stored["search"]) if "search" in stored else None
    criteria = Criteria(**stored.get("criteria", {}))
    values["criteria"] = replace(
        criteria,
        repetitions=Repetitions(criteria.repetitions),
        match=(criteria.match[0], criteria.match[1]),
        origins=tuple(map(Origin, criteria.origins)),
        order=SortOrder(criteria.order),
        places=tuple(map(PlaceKind, criteria.places)),
    )
    return Filter(**values)
