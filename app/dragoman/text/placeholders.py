"""Stretches of plain text that must reach the target as they are: variables, addresses, paths and code."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

import regex

from dragoman.text.choices import read_choices
from dragoman.text.variables import VARIABLE


class PlaceholderKind(StrEnum):
    VARIABLE = "variable"  # %s, {name}, $HOME
    ADDRESS = "address"  # a URL or an e-mail address
    MARKUP = "markup"  # <b>, &amp;, \n, %%
    CODE = "code"  # a path, a file name, an option, snake_case, `quoted code`


class Placeholder(NamedTuple):
    start: int
    end: int
    text: str
    kind: PlaceholderKind


# Where words follow an address without a space, their script tells where it ends.
_RUN_ON = r"(?<=[A-Za-z0-9])[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]"
_URL_CHARACTER = rf"""(?:(?!{_RUN_ON})[^\s<>"“”„«»()\[\]\u3000-\u303f\uff00-\uffef\ufffc])"""
_EXTENSIONS = (
    "bat|cfg|conf|cpp|css|csv|dll|docx?|exe|gif|gz|html?|ini|jpe?g|js|json|log|md|mp[34]|pdf|php|png|pptx?|py|sh|sql"
    "|svg|tar|tmx|toml|txt|xlf|xlsx?|xml|ya?ml|zip"
)
_PLACEHOLDER = regex.compile(
    rf"""
    (?P<address>
        (?<![a-zA-Z])(?:(?:https?|s?ftp|file|ssh|smb)://|mailto:|www\.)
            (?:{_URL_CHARACTER}|\({_URL_CHARACTER}*\))+(?<![.,;:!?'’])
      | (?<![\w.+-])[\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+
      | (?<![\w.-])(?:[a-zA-Z0-9-]+\.){{1,4}}(?:com|org|net|edu|gov|io|eu)(?![\w-])
            (?:/{_URL_CHARACTER}*(?<![.,;:!?'’]))?
    )
  | (?P<variable>
        {VARIABLE}
    )
  | (?P<markup>
        </?[A-Za-z][\w:.-]*(?:\s+[\w:.-]+=(?:"[^"<>]*"|'[^'<>]*'))*\s*/?>
      | &(?:[a-zA-Z]{{2,8}}|\#\d+|\#x[0-9a-fA-F]+);
      | </?(?:\d{{1,2}}|_:[\w-]+)/?>
      | <!--.{{0,300}}?-->
      | \\[nrt] | %%
      | \[(?:/[a-z][\w-]*|[a-z]+_[\w-]+|[a-z][\w-]*(?:\s+[\w-]+=(?:"[^"\[\]]*"|'[^'\[\]]*'|[\w.-]+))+\s*/?)\]
      | \[(?P<shortcode>[a-z][\w-]*)\](?=.{{0,500}}\[/(?P=shortcode)\])
    )
  | (?P<code>
        ``[^`\n]{{1,200}}``|`[^`'\n]{{1,200}}`
      | (?<!\w)(?:[A-Za-z]:|\\\\[\w.$-]+)(?:\\(?:[\w.$()-]+(?:\ [\w()]+){{1,2}}(?=\\)|[\w.$-]*))+(?<!\.)
      | (?<![\w/.~)])(?:~|\.\.?)?(?:/[A-Za-z_.][\w.*-]*)+/?(?:\?\w[\w=&%.+-]*)?(?<!\.)
      | [\[(][a-z0-9_-]++(?:\|\s*+[a-z0-9_-]++)++[\])]
      | (?<=\]\()[\w./\#?=&-]{{2,300}}(?=\))  # where a link of Markdown's leads
      | (?<![\w-])--[a-z][a-z0-9-]+(?:=[\w.-]*\w)?
      | (?<![\w.-])[a-zA-Z0-9_][a-zA-Z0-9_.-]{{0,60}}\.(?:{_EXTENSIONS})(?!\w)
      | (?<![a-zA-Z0-9_])_*+[a-zA-Z0-9]++(?:_++[a-zA-Z0-9]++)++_*+(?:\(\))?
    )
    """,
    regex.VERBOSE,
)
_CODE = regex.compile(r"(?<![\w.,-])[A-Z0-9]++(?:[-/.][A-Z0-9]++){0,7}+(?!\w)")
# Most sentences hold none of these, and this test is far quicker than the search.
_SIGN_OF_ONE = regex.compile(r"[%{$<&\\`/@_=|#~«]|--|-[a-z]{2,20}[A-Z]|\[[\[A-Z]|\]\(|[.:!][a-zA-Z]")


def find_placeholders(plain: str) -> list[Placeholder]:
    if not _SIGN_OF_ONE.search(plain):
        return []
    if "{" not in plain or not (choices := read_choices(plain)).found:
        return _search(plain)
    # In a choice such as {gender, select, male {he}}, {he} is a branch.
    syntax = {at for start, end in choices.syntax for at in range(start, end)} | set(choices.counts)
    found = _search("".join("\n" if at in syntax else character for at, character in enumerate(plain)))
    return sorted([*found, *(Placeholder(at, at + 1, "#", PlaceholderKind.VARIABLE) for at in choices.counts)])


def _search(plain: str) -> list[Placeholder]:
    return [
        Placeholder(*found.span(), found[0], PlaceholderKind(found.lastgroup or ""))
        for found in _PLACEHOLDER.finditer(plain)
    ]


def find_variables(plain: str) -> list[Placeholder]:
    return [found for found in find_placeholders(plain) if found.kind is PlaceholderKind.VARIABLE]


def without_placeholders(plain: str, placeholders: Iterable[Placeholder] | None = None) -> str:
    """Blank out each placeholder with U+FFFC, so that offsets still hold."""
    pieces, position = list[str](), 0
    for start, end, _, _ in find_placeholders(plain) if placeholders is None else placeholders:
        pieces += plain[position:start], "\ufffc" * (end - start)
        position = end
    return "".join(pieces) + plain[position:]


def find_codes(plain: str) -> list[Placeholder]:
    """Find part numbers and the like: XR-200B. Models mostly copy them, so they are checked and not hidden."""
    return [
        Placeholder(*found.span(), found[0], PlaceholderKind.CODE)
        for found in _CODE.finditer(plain)
        if regex.search(r"[A-Z].*\d|\d[-/][A-Z]|\d{3}-\d{3,}-\d", found[0])
        # The number of a European act ends in an abbreviation that is translated: 76/756/EEC is 76/756/EWG.
        if not regex.fullmatch(r"\d{2,4}/\d{1,4}/[A-Z]{2,5}", found[0])
    ]
