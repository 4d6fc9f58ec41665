"""What kind of JSON a file is, and so which of its strings people read and which formatter reads them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import regex

from dragoman.formats.escaping import MessageSyntax
from dragoman.formats.textual.json_members import JsonPath, Member, ParsedJson
from dragoman.text.words import has_letters
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import find_language

_NOT_WORDS = regex.compile(
    r"""
    [a-z][a-z+]*://\S+ | (?:mailto|tel|data|urn):\S+ | [\w.+-]+@[\w.-]+ | \#\p{AHex}{3,8} | [.~\#]*/[\w./-]+
  | \p{AHex}{8}(?:-?\p{AHex}{4}){2}[\p{AHex}-]* | \d{4}-\d\d-\d\dT[\d:.+Z-]+
  | (?a:[a-zA-Z]\w+(?:[._]\w\w+)+ | [a-z]+(?:[A-Z][a-z]+){2,})
  | (?:application|text|image|audio|video)/[a-z0-9.+-]+ | (?:rgb|hsl)a?\([^()]+\)
  | [.~]*/[\w./*-]++(?:\?[\w=&%.+-]*)? | jdbc:\S+ | \^(?=.*[\[\\|*+]).+\$  # a path with a query, a regular expression
  | (?:\s*(?:colou?r|(?:background|font|margin|padding|border|text|line|max|min)-[a-z-]+|margin|padding|display)
      :\s?[\w\#%(),.\ -]++(?:;|$)){2,}\s*  # a style
  | (?:SELECT\ (?=.*[a-z*]).+\ FROM|INSERT\ INTO|DELETE\ FROM|UPDATE\ [a-z_]+\ SET)\ [a-z_].*
    """,
    regex.VERBOSE,
)
_INNER_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"]*"\s*:.*[}\]]\s*', re.DOTALL)
_NAMES_OF_DATA = re.compile(
    r"(?:^|[_.-]|(?<=[a-z])(?=[A-Z]))(?i:id|uuid|guid|slug|url|uri|href|src|path|icon|class|type|locale|lang)$"
)
_CODE_WORD = re.compile(r"[a-z0-9][\w./:-]*|[A-Z][a-z]+(?:[A-Z][a-z]+)+", re.ASCII)
_COMMENT_KEY = re.compile(r"//.*|[_$#]+comments?_*\d*|_.+\.comment")

# The key of a message, and what may stand beside it: in FormatJS, browser extensions, Crowdin, Transifex and Lokalise.
_MESSAGE_KEYS = ("defaultMessage", "message", "string", "translation")
_NOTE_KEYS = ("description", "developer_comment", "notes", "context", "comment", "meaning")
_BESIDE_MESSAGES = {*_NOTE_KEYS, "placeholders", "character_limit", "maxLength", "limit", "tags"}
_EXTENSION_KEY = re.compile(r"(?:app|ext|extension)_?(?:name|desc|description)", re.IGNORECASE)

_TITLES = "title|description|summary"
_PACKAGE_NAME = re.compile(r"@?[a-z][a-z\d._/-]*")
_PACKAGE_KEYS = ("version", "main", "license", "private", "scripts", "dependencies", "require", "lockfileVersion")
_READ_IN_PACKAGES = re.compile(r"description|displayName|contributes/.*/(?:title|description|markdownDescription)")
# Files that are mostly for programs: the member that gives one away, and the paths of what people read in it.
_FOR_PROGRAMS = [
    (re.compile(sign), re.compile(read))
    for sign, read in (
        (r"manifest_version=\d", r"name|short_name|(?:.*/)?(?:description|default_title)"),
        (r"start_url=\S*[./]\S*", r"(?:(?:shortcuts|screenshots)/\d+/)?(?:name|short_name|description|label)"),
        ("devDependencies|peerDependencies|require-dev|autoload", _READ_IN_PACKAGES.pattern),
        ("compilerOptions|mappings=[A-Za-z0-9+/]*[,;][A-Za-z0-9+/,;]*", "(?!)"),
        (r"(?:openapi|swagger|asyncapi)=\d.*|type=object|\$schema=.*json-schema\.org.*", f"(?:.*/)?(?:{_TITLES})"),
        (r"ip=[\d.]+", r".*/t/d/k/\d+/s/t"),  # a Lottie animation
        ("type=AdaptiveCard", "(?:.*/)?(?:text|title|label|placeholder|altText|errorMessage|fallbackText|speak)"),
        ("type=Feature(?:Collection)?", f"(?:.*/)?properties/(?:name|label|{_TITLES})"),
    )
]
_IN_SCHEMA_DATA = re.compile(r"(?<!properties)(?<!responses)/(?:enum|const|default|examples?)/")
_REFUSED = {"nbformat": "formats.json-jupyter", "locale_data": "formats.json-jed"}
# Those whose codes are seldom anything else in a file of strings, unlike id, no and to.
_LANGUAGE = re.compile(
    r"(?:(.+)[_.-])??(ar|bg|ca|cs|da|de|el|en|es|et|fa|fi|fr|he|hi|hr|hu|it|ja|ko|lt|lv|nb|nl|pl|pt|ro|ru|sk|sl|sr|sv|th"
    r"|tr|uk|vi|zh)((?:[-_][A-Z][A-Za-z]{1,3}|-[a-z]{2})?)"
)
_NAMES_A_LANGUAGE = re.compile(r"\d+/(?:lang|language|locale)")
_ABOUT_LANGUAGES = re.compile(r"lang|locale|lng|countr|region|flag", re.IGNORECASE)


class JsonDialect:
    def __init__(self, parsed: ParsedJson) -> None:
        self._parsed = parsed
        self._top: dict[str, Any] = parsed.content if isinstance(parsed.content, dict) else {}
        self.strings = {member.path: member.string for member in parsed.strings}

    def refuse_if_unsafe(self) -> None:
        """Raise DragomanError for a kind of file that would break if its strings were translated in place."""
        for key, code in _REFUSED.items():
            if isinstance(self._top.get(key), dict | int):
                raise DragomanError(code)
        if self._top and all(map(_is_compiled_message, self._top.values())):
            raise DragomanError("formats.json-formatjs")
        if ("info", "_postman_id") in self.strings:
            raise DragomanError("formats.json-postman")
        if any(isinstance(entry, dict) and entry.keys() >= {"translation", "origin"} for entry in self._top.values()):
            raise DragomanError("formats.json-lingui")
        if languages := next(self._languages_side_by_side(), None):
            raise DragomanError("formats.json-several-languages", languages=languages[:5])

    def is_metadata(self, path: JsonPath) -> bool:
        """Tell whether this string is a note to the translator or a setting for a tool."""
        if not path:
            return False
        if path[0] in ("$schema", "smartling") or path[0].startswith("@@") or (path[0][:1] == "@" and len(path) > 1):
            return not self._is_linked_data
        if _COMMENT_KEY.fullmatch(path[-1]):
            return True
        for length in range(len(path)) if self._message_keys else ():
            if key := self._message_keys.get(path[:length]):
                return path[length:] != (key,)
        return path[-1] in ("description", "hash") and (*path[:-1], "other") in self.strings and self._is_go_i18n

    def is_data(self, member: Member) -> bool:
        """Tell whether this string is for programs, as an identifier, an address or a colour is."""
        path, string = member.path, member.string
        name = path[-1] if path else ""
        if self._read_paths:
            joined = "/".join(path)
            if not self._read_paths.fullmatch(joined) or _IN_SCHEMA_DATA.search(joined):
                return True
        # The value of an option is what a form sends, and its label is what people read.
        is_sent = name in ("value", "key", "name") and (*path[:-1], "label") in self.strings and _is_in_a_list(path)
        return bool(
            (is_sent and (name == "value" or _CODE_WORD.fullmatch(string)) and len(string.split()) < 3)
            or (self._is_linked_data and ("@context" in path or (name.startswith("@") and name != "@value")))
            or (_NAMES_OF_DATA.search(name) and _CODE_WORD.fullmatch(string))
            or re.search("[\ud800-\udfff]", string)  # half a surrogate pair can be escaped, but not stored
            or not has_letters(string)
            or (len(string) < 2000 and _NOT_WORDS.fullmatch(string))
            or _INNER_JSON.fullmatch(string)
        )

    def notes(self, path: JsonPath) -> tuple[str, ...]:
        key = ".".join(path)
        paths: list[JsonPath] = [(f"@{key}", "description"), (f"_{key}.comment",)]
        if path[:-1] in self._message_keys or self._is_go_i18n:
            paths += [(*path[:-1], name) for name in _NOTE_KEYS]
        return tuple(self.strings[each] for each in paths if each in self.strings)

    def max_length(self, path: JsonPath) -> int | None:
        entry = self._top[path[0]] if self._top and len(path) == 2 and path[:1] in self._message_keys else {}
        limits = (entry.get(name) for name in ("character_limit", "maxLength", "limit") if isinstance(entry, dict))
        return next((limit for limit in limits if isinstance(limit, int) and limit > 0), None)

    @cached_property
    def has_dollar_arguments(self) -> bool:
        """Whether $1 is an argument, as in browser extensions and MediaWiki."""
        return MessageSyntax.CHROME in self.syntaxes or "@metadata" in self._top

    @cached_property
    def syntaxes(self) -> set[MessageSyntax]:
        """The formatters that read the file. One message that shows its formatter settles it for all."""
        strings, keys = "\n".join(self.strings.values()), set(self._message_keys.values())
        is_arb = "@@locale" in self._top or any(key[:1] == "@" and key[1:] in self._top for key in self._top)
        if is_arb:
            # Flutter reads apostrophes as ICU does only where a project asks for it, and then reads all of them so.
            return {MessageSyntax.JAVA if "''" in strings else MessageSyntax.PERHAPS_ICU}
        if "defaultMessage" in keys or re.search(r"(?<!\{)\{\s*\w+\s*,\s*(?:plural|select|number|date|time)", strings):
            return {MessageSyntax.ICU}
        if "message" in keys and (re.search(r"\$\w+\$|\$[$1]", strings) or any(map(_EXTENSION_KEY.match, self._top))):
            return {MessageSyntax.CHROME}
        is_vue = re.search(
            r"(?<!\w)@(?:\.[a-z]+)?:[\w({]|\{'[@|{}$]'\}| \| [^|\n]{0,80}(?<![{%])\{(?:count|n)\}", strings
        )
        return {MessageSyntax.VUE} if is_vue else set()

    @cached_property
    def _message_keys(self) -> dict[JsonPath, str]:
        """For each object that holds one message and what is said about it, the key of the message."""
        found = {path[:-1]: path[-1] for path in self.strings if path[-1:] == ("defaultMessage",) and len(path) > 1}
        entries = {name: entry for name, entry in self._top.items() if name not in ("$schema", "smartling")}
        for key in _MESSAGE_KEYS:
            if all(
                isinstance(entry, dict) and (name, key) in self.strings and entry.keys() - {key} <= _BESIDE_MESSAGES
                for name, entry in entries.items()
            ):
                return found | {(name,): key for name in entries}
        return found

    @cached_property
    def _is_go_i18n(self) -> bool:
        entries = [entry for entry in self._top.values() if isinstance(entry, dict)]
        known = {"description", "hash", "zero", "one", "two", "few", "many", "other"}
        return bool(entries) and all("other" in entry and entry.keys() <= known for entry in entries)

    @cached_property
    def _is_linked_data(self) -> bool:
        return any("@context" in path[:2] for path in self.strings)

    @cached_property
    def _read_paths(self) -> re.Pattern[str] | None:
        top = self._top
        if _PACKAGE_NAME.fullmatch(str(top.get("name", ""))) and not top.keys().isdisjoint(_PACKAGE_KEYS):
            return _READ_IN_PACKAGES
        signs = [f"{key}={value}" if isinstance(value, str | int | float) else key for key, value in top.items()]
        return next((read for sign, read in _FOR_PROGRAMS if any(map(sign.fullmatch, signs))), None)

    def _languages_side_by_side(self) -> Iterator[list[str]]:
        """Yield each group of languages: {"en": …, "fr": …}, title_en and title_fr, or objects that name theirs."""
        groups: defaultdict[tuple[JsonPath, str], dict[str, str]] = defaultdict(dict)
        for member in (*self._parsed.containers, *self._parsed.strings):
            path = member.path
            if path and (code := _LANGUAGE.fullmatch(path[-1])):
                groups[path[:-1], code[1] or ""][code[2] + code[3]] = member.string
            elif _NAMES_A_LANGUAGE.fullmatch("/".join(path[-2:])) and (code := _LANGUAGE.fullmatch(member.string)):
                groups[path[:-2], ""][code[2] + code[3]] = ""
        for (path, stem), group in groups.items():
            codes = {code[:2] for code in group}
            is_of_objects = not stem and not any(group.values())
            is_menu = _ABOUT_LANGUAGES.search(path[-1] if path and not stem else stem) and not (
                is_of_objects and len(path) == 1 and self._is_deep(path)
            )
            names_them = any(len(name) > 3 and find_language(name[:40]) for name in group.values())
            if len(codes) > 1 and ("en" in codes or is_of_objects) and not is_menu and not names_them:
                yield list(group)

    def _is_deep(self, path: JsonPath) -> bool:
        """Tell a catalogue of strings from a menu of languages, which has little but a name and a flag for each."""
        inside = [each[-1] for each in self.strings if each[: len(path)] == path]
        return not any(re.search("name|label|flag|dir|code|title", key, re.IGNORECASE) for key in inside)


def _is_in_a_list(path: JsonPath) -> bool:
    return len(path) > 1 and path[-2].isdigit()


def _is_compiled_message(value: Any) -> bool:
    parts = value if isinstance(value, list) else []
    return bool(parts) and all(
        isinstance(part, dict) and isinstance(part.get("type"), int) and "value" in part for part in parts
    )
