"""What a memory holds: a source and its translation, with their context and who wrote them."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from dragoman.library.policies import ENTRY_FIELD, Policy, stated_policy, strictest
from dragoman.text.storage import pack_tags, unpack_text
from dragoman.text.tagged import Text

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
DOUBTFUL = ["x-alignment", "doubtful"]  # the field of an aligned pair that nobody has confirmed


class Context(NamedTuple):
    """Where a source stood. A neighbour is empty at the edge of a document, and None when it is not known."""

    before: str | None = None
    after: str | None = None
    key: str = ""

    def packed(self) -> str:
        return "" if self == (None, None, "") else to_json(self)

    def fits(self, here: "Context") -> bool:
        """Tell whether this is the same place: by the keys if both have one, or else by every recorded neighbour."""
        if self.key and here.key:
            return self.key == here.key
        known = [(stored, given) for stored, given in zip(self[:2], here[:2], strict=True) if stored is not None]
        return bool(known) and all(given is not None and stored.split() == given.split() for stored, given in known)


class LanguagePair(NamedTuple):
    source_language: str
    target_language: str
    both_ways: bool = False  # the file named no source language


Side = Literal["source", "target"]
# An entry's columns, from source to details. A plain tuple, as an import makes millions.
Row = tuple[str, str, str, str, str, str, str, str, str, str]


def row_of(
    source: Text,
    target: Text,
    context: Context | None = None,
    *,
    created: tuple[str, datetime | None] = ("", None),
    changed: tuple[str, datetime | None] = ("", None),
    fields: Iterable[tuple[str, str]] = (),
    notes: Iterable[str] = (),
) -> Row:
    """Return the row to store for a translation. `created` and `changed` say by whom and when."""
    details = pack_details({"fields": list(fields), "notes": list(notes)})
    texts = source.plain, pack_tags(source), target.plain, pack_tags(target), context.packed() if context else ""
    return *texts, created[0], pack_date(created[1]), changed[0], pack_date(changed[1]), details


def with_policy(fields: Iterable[tuple[str, str]], policy: Policy) -> list[tuple[str, str]]:
    """Return the fields for a TMX file, with one that keeps the entry from models that its policy forbids."""
    others = [(name, value) for name, value in fields if name != ENTRY_FIELD]
    return others if policy is Policy.SERVER else [*others, (ENTRY_FIELD, policy.value)]


def pack_details(details: dict[str, Any]) -> str:
    filled = {name: value for name, value in details.items() if value}
    return to_json(filled) if filled else ""


def pack_date(moment: datetime | None) -> str:
    """Write a time as TMX does. One without a zone is taken as UTC."""
    return (moment.astimezone(UTC) if moment.tzinfo else moment).strftime("%Y%m%dT%H%M%SZ") if moment else ""


def read_date(written: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(written)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class Entry(NamedTuple):
    """A stored row. Its parts are unpacked when they are asked for, as a search reads more rows than it shows."""

    id: int
    source_language: str
    target_language: str
    both_ways: bool
    plain_source: str
    source_tags: str
    plain_target: str
    target_tags: str
    packed_context: str
    created_by: str
    created: str
    changed_by: str
    changed: str
    packed_details: str
    project_policy: str | None = None  # of the project that confirmed it, or that its memory was made for
    project_id: int | None = None  # that project

    @property
    def source(self) -> Text:
        return unpack_text(self.plain_source, self.source_tags)

    @property
    def target(self) -> Text:
        return unpack_text(self.plain_target, self.target_tags)

    @property
    def context(self) -> Context:
        return Context(*json.loads(self.packed_context)) if self.packed_context else Context()

    @property
    def author(self) -> str:
        """Who wrote it last."""
        return self.changed_by or self.created_by

    @property
    def date(self) -> datetime | None:
        return read_date(self.changed or self.created)

    @property
    def is_doubtful(self) -> bool:
        return DOUBTFUL[0] in self.packed_details and DOUBTFUL in self.details.get("fields", ())

    @property
    def policy(self) -> Policy:
        """Which models may see it: the stricter of its project's policy and that which its TMX file stated."""
        return strictest([Policy(self.project_policy or Policy.SERVER), stated_policy(self.packed_details)])

    @property
    def details(self) -> dict[str, Any]:
        """The entry's fields as [name, value] and its notes; from a TMX file also its attributes and markup."""
        details: dict[str, Any] = json.loads(self.packed_details) if self.packed_details else {}
        return details
