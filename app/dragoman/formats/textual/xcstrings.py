"""Xcode's string catalogues, which hold every language of an app. The target is read and written beside the others."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from dragoman.formats.document import Slot
from dragoman.formats.escaping import escaping, reporting_faults
from dragoman.formats.textual.json_members import JsonPath, parse
from dragoman.formats.textual.splicing import TextFile
from dragoman.formats.textual.strings import count_faults, native_string, plural_source, tagged_string
from dragoman.formats.units import Origin, Status, Translation, Unit
from dragoman.text.choices import PLURAL_FORMS, counts_by_form
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import base_language, find_language, script_of, with_region

Node = dict[str, Any]  # a language's part of an entry, or one of its variations

_STATES = {Status.NEW: "new", Status.DRAFT: "needs_review"}


class _Leaf(NamedTuple):
    path: JsonPath  # of its node, from the language's: variations, plural, one
    source: str
    target: Node  # its state and value, if it has any
    counts: list[int]
    phrase: int | None = None  # its place in a set of phrases, as Siri has them


class StringCatalogue(TextFile):
    bilingual = True

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        content, _, containers = parse(self.file.text)
        if not isinstance(content, dict) or not isinstance(content.get("sourceLanguage"), str):
            raise DragomanError("formats.not-xcstrings")
        self._entries = {key: entry for key, entry in _part(content, "strings").items() if isinstance(entry, dict)}
        self._places = {each.path[1]: each for each in containers if len(each.path) == 2 and each.path[0] == "strings"}
        self._source_key: str = content["sourceLanguage"]
        self._target_key = ""
        self._leaves: dict[str, list[_Leaf]] = {}
        self._written: dict[str, dict[tuple[JsonPath, int | None], Translation]] = {}
        self.source_language = find_language(self._source_key)

    def slots(self, target_language: str | None) -> Iterator[Slot]:
        self._choose_language(target_language)
        for number, (key, entry) in enumerate(self._entries.items(), 1):
            if entry.get("shouldTranslate") is False:
                self.skipped.count("formats.skipped-marked-strings")
                continue
            source = _part(entry, "localizations", self._source_key) or {"stringUnit": {"value": key}}
            self._leaves[key] = list(self._walk(source, _part(entry, "localizations", self._target_key), (), []))
            for leaf in self._leaves[key]:
                if leaf.source.strip():
                    yield self._slot(number, key, leaf)

    def save(self, source_language: str, target_language: str) -> bytes:
        first = re.search(r'\{(?:\s*\n([ \t]*))?\s*"\w+"(\s*:\s*)', self.file.text)
        indent, colon = first.groups() if first else ("  ", " : ")
        for key, written in self._written.items():
            entry = self._entries[key]
            target = _made(entry, "localizations", self._target_key or _new_key(target_language))
            for leaf in self._leaves[key]:
                _store(target, leaf, written.get((leaf.path, leaf.phrase)))
            _complete_substitutions(_part(entry, "localizations", self._source_key), target)
            lines = json.dumps(entry, ensure_ascii=False, indent=indent, separators=(",", colon))
            place = self._places[key]
            self.file.replace(place.start, place.end, [lines.replace("\n", self.file.line_end + (indent or "") * 2)])
        return super().save(source_language, target_language)

    def _choose_language(self, wanted: str | None) -> None:
        keys = sorted({key for entry in self._entries.values() for key in _part(entry, "localizations")})
        known = {key: language for key in keys if key != self._source_key and (language := find_language(key))}
        if wanted is None and len(known) == 1:
            wanted = next(iter(known.values()))
        if wanted and wanted == self.source_language:
            raise DragomanError("formats.target-is-source", language=wanted)
        if wanted:
            # de-DE is what the catalogue calls de, but de-CH is a language of its own there.
            same = [key for key, language in known.items() if _variety(language) == _variety(wanted)]
            self._target_key = min(same, key=lambda key: (known[key] != wanted, len(key)), default=_new_key(wanted))
        self.target_language = wanted

    def _walk(self, source: Node, target: Node, path: JsonPath, counts: list[int]) -> Iterator[_Leaf]:
        """Yield an entry's strings. A target keeps its own shape, or else takes the source's with its own plurals."""
        shape = target if target.keys() & {"stringUnit", "stringSet", "variations"} else source
        if variations := _part(shape, "variations"):
            for kind in variations:
                sources, targets = (_part(side, "variations", kind) for side in (source, target))
                forms = counts_by_form(self.target_language or self._source_key) if kind == "plural" else {}
                names = [*sources, *targets, "other"]
                if kind == "plural":
                    # Apple takes the form "zero" for 0 in any language.
                    names = [*forms, *targets, "other", *(sources.keys() & {"zero"})]
                    names = [name for name in PLURAL_FORMS if name in names]
                for name in dict.fromkeys(names):
                    general = _part(sources, "other") or source
                    own, numbers = _part(sources, name) or general, forms.get(name, counts)
                    if name == "one" and plural_source(_wording(own), _wording(general), numbers) != _wording(own):
                        own = general
                    yield from self._walk(own, _part(targets, name), (*path, "variations", kind, name), numbers)
        elif isinstance(phrases := _part(source, "stringSet").get("values"), list):
            state, done = (_part(target, "stringSet").get(name) for name in ("state", "values"))
            for at, phrase in enumerate(phrases):
                value = done[at] if isinstance(done, list) and at < len(done) else ""
                yield _Leaf(path, str(phrase), {"state": state, "value": value}, [], at)
        else:
            yield _Leaf(path, _wording(source), _part(target, "stringUnit"), counts)
        for name in _part(shape, "substitutions"):
            own = _part(source, "substitutions", name) or {"stringUnit": {"value": _wording(source)}}
            yield from self._walk(own, _part(target, "substitutions", name), (*path, "substitutions", name), [])

    def _slot(self, number: int, key: str, leaf: _Leaf) -> Slot:
        names = [name for name in leaf.path if name not in ("variations", "substitutions")]
        names += [] if leaf.phrase is None else [str(leaf.phrase + 1)]
        state, value = leaf.target.get("state"), str(leaf.target.get("value") or "")
        # Xcode fills a new language with the source's words.
        value = "" if state == "new" and value == leaf.source else value
        status = Status.CONFIRMED if state == "translated" else Status.DRAFT
        notes = [str(self._entries[key].get("comment") or ""), ": ".join(names)]
        unit = Unit(
            "/".join([str(number), *names]),
            tagged_string(leaf.source),
            ".".join([key, *names]),
            fixed=True,
            target=tagged_string(value) if value else None,
            status=status if value else Status.NEW,
            origin=Origin.FILE if value else Origin.NONE,
            notes=tuple(filter(None, notes)),
        )

        def write(translation: Translation) -> None:
            if (translation.text, translation.status) != (unit.target, unit.status):
                self._written.setdefault(key, {})[leaf.path, leaf.phrase] = translation

        slot = escaping(self, Slot(unit, write, native_string))
        return reporting_faults(self, slot, partial(count_faults, unit.address, unit.source, leaf.counts))


def _part(node: Node, *path: str) -> Node:
    """Return the object at this path, or an empty one."""
    for name in path:
        node = found if isinstance(found := node.get(name), dict) else {}
    return node


def _made(node: Node, *path: str) -> Node:
    """Return the object at this path. A key that is added takes its place in the alphabet, where Xcode would put it."""
    for name in path:
        if not isinstance(node.get(name), dict):
            _put(node, name, {})
        node = node[name]
    return node


def _put(node: Node, name: str, value: Any) -> None:
    node[name] = value
    for later in [key for key in node if key > name]:
        node[later] = node.pop(later)


def _wording(node: Node) -> str:
    """Return a node's text, or that of its general form if it has variations."""
    for variations in _part(node, "variations"):
        return _wording(_part(node, "variations", variations, "other"))
    return str(_part(node, "stringUnit").get("value") or "")


def _store(target: Node, leaf: _Leaf, translation: Translation | None) -> None:
    """Store a translation. An untranslated general form gets the source's words, as it stands in for missing ones."""
    is_general = leaf.path[-3:-2] != ("variations",) or leaf.path[-1] == "other"
    if translation is None and (leaf.target.get("value") or not is_general):
        return
    value = native_string(translation.text) if translation else ""
    state = _STATES.get(translation.status, "translated") if translation and value else "new"
    if leaf.phrase is None:
        _made(target, *leaf.path, "stringUnit").update(state=state, value=value or leaf.source)
        return
    phrases = _made(target, *leaf.path, "stringSet")
    is_settled = leaf.phrase and phrases.get("state") in ("new", "needs_review") and state == "translated"
    phrases["state"] = phrases["state"] if is_settled else state
    values = phrases["values"] = phrases["values"] if isinstance(phrases.get("values"), list) else []
    values[leaf.phrase : leaf.phrase + 1] = [value or leaf.source]


def _complete_substitutions(source: Node, target: Node) -> None:
    """Copy from the source which argument each substitution counts, and its type."""
    for name in _part(target, "substitutions"):
        substitution = _made(target, "substitutions", name)
        for detail, value in _part(source, "substitutions", name).items():
            if detail != "variations" and detail not in substitution:
                _put(substitution, detail, value)


def _variety(language: str) -> tuple[str, str, str]:
    return base_language(language), script_of(language), with_region(language).rpartition("-")[2]


def _new_key(language: str) -> str:
    """Return Apple's name for a language, which for Chinese is by its script."""
    return f"zh-{script_of(language)}" if language in ("zh", "zh-CN", "zh-TW") else language
