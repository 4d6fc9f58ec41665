"""The anchors that sites make from the wording of headings. Links to them must outlive the translation."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection
from urllib.parse import unquote

# Of a link or a definition, within the file or to a Markdown file, which may be this one.
_FRAGMENT = re.compile(
    r"""(?:\]\(\s*<?|^ {0,3}\[[^\]\n]+\]:\s*<?|href=["'])(?:[\w./-]+\.md)?\#([^\s()<>"']+)""", re.MULTILINE
)
_EXPLICIT = re.compile(r"""\b(?:id|name)=["']([^"'\n]+)|\{:? ?\#([^\s{}]+)""")
_NOT_SHOWN = re.compile(r"\]\([^()]*\)|\]\[[^\[\]]*\]|</?[a-z][^<>`]*>(?!`)|&\w+;|\[\^\w+\]")
_NUMBERED = re.compile(r"(.+)[-_](\d{1,3})")


class HeadingAnchors:
    """The anchors that links expect. Only letters and digits are compared, as sites differ in the rest."""

    def __init__(self, text: str, linked_from_elsewhere: Collection[str] = ()) -> None:
        explicit = {name for found in _EXPLICIT.findall(text) for name in found}
        self._wanted: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
        self._seen: Counter[str] = Counter()
        for fragment in dict.fromkeys(map(unquote, [*_FRAGMENT.findall(text), *linked_from_elsewhere])):
            if fragment not in explicit and not re.search(r'["<>&\s]', fragment):
                self._wanted[_letters(fragment), 0].append(fragment)
                # The second heading of one wording is usage-1.
                if repeat := _NUMBERED.fullmatch(fragment):
                    self._wanted[_letters(repeat[1]), int(repeat[2])].append(fragment)

    def markup_for(self, heading: str) -> str:
        """Return the HTML that keeps links to this heading working. Call it for each heading, in order."""
        if not self._wanted:
            return ""
        wording = _NOT_SHOWN.sub("", heading)
        # Some drop a heading's number, and some its letters with accents.
        keys = {_letters(each) for each in (wording, wording.lstrip("0123456789. "), re.sub(r"[^ -~]", "", wording))}
        fragments = {each for key in keys if key for each in self._wanted.get((key, self._seen[key]), ())}
        self._seen.update(keys)
        return "".join(f'<a id="{fragment}"></a>' for fragment in sorted(fragments))


def _letters(wording: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", wording.casefold())))
