"""Links from one file of a job to a heading of another, which a translated heading must still answer to."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import PurePosixPath
from urllib.parse import unquote

LINKING_FORMATS = ("Markdown", "HTML")
# In a link, a definition, an attribute or a shortcode. An address with a host leads out of the job.
_LINK = re.compile(r"""(?:[(<"']|\]:)\s?([\w./%-]++)\#([^\s()<>"']+)""")
_FOLDER_PAGES = ("index", "_index", "readme")


class HeadingLinks:
    """The anchors that a job's pages link to. A page is known by its bare name, as sites change the rest."""

    def __init__(self, pages: Callable[[], Iterable[bytes]]) -> None:
        self._pages = pages  # read only when a Markdown file asks

    def into(self, name: str, format_name: str) -> frozenset[str]:
        """Return the anchors that other pages expect in the file with this path."""
        if format_name != "Markdown":
            return frozenset()
        path = PurePosixPath(name.casefold())
        names = [path.stem, *((path.parent.name, "") if path.stem in _FOLDER_PAGES else ())]
        return frozenset(anchor for each in names for anchor in self._anchors.get(each, ()))

    @cached_property
    def _anchors(self) -> dict[str, set[str]]:
        anchors = defaultdict(set)
        for data in self._pages():
            for address, anchor in _LINK.findall(data.decode(errors="replace")):
                last = PurePosixPath(unquote(address).casefold()).name.strip(".")
                anchors[re.sub(r"\.(?:md|markdown|html?)$", "", last)].add(anchor)
        return anchors
