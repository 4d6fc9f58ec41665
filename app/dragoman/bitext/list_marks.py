"""Word makes a list's numbers and bullets itself, but in a PDF or a text file they are part of the sentence."""

import re
from collections.abc import Sequence

from dragoman.bitext.documents import Document, Sentence

_MARK = re.compile(r"(?:[•◦▪‣·]|\(?(\d{1,3})[.)]|(?:\d{1,2}\.)+(\d{1,2})\.?)\s+(?=\S)")


class ListMarks:
    def __init__(self, document: Document) -> None:
        marks = (_MARK.match(each.text.plain) for each in document.sentences if each.opens)
        self._numbers = {int(mark[mark.lastindex]) for mark in marks if mark and mark.lastindex}

    def unmarked(self, sentences: Sequence[Sentence], others: Sequence[Sentence]) -> list[Sentence]:
        """Without a mark that their counterparts lack, as it would come back with every match."""
        first, *rest = sentences
        if first.opens and (mark := _MARK.match(first.text.plain)) and not _MARK.match(others[0].text.plain):
            number = mark[mark.lastindex] if mark.lastindex else ""
            # An ordinal or a date has no next number, or is in the other text too.
            is_counted = number and self._numbers & {int(number) - 1, int(number) + 1}
            if not number or (is_counted and not any(number in re.findall(r"\d+", it.text.plain) for it in others)):
                first = first._replace(text=first.text.replaced(0, mark.end(), ""))
        return [first, *rest]
