"""MXLIFF: Phrase writes its codes as text, {1} and {2>like this<2}, and its state in attributes."""

import copy
import re
from datetime import datetime

from lxml import etree

from dragoman.formats.elements import ensure_child, set_attributes
from dragoman.formats.units import Origin, Remark, Status
from dragoman.formats.xliff.codes import ALONE, CLOSE, OPEN, Code, Token, read_tokens
from dragoman.formats.xliff.dialect import XliffParagraph, XliffSegment, is_true, now, positive, time_of
from dragoman.formats.xliff.version1 import Version1
from dragoman.text.markup import Element, local, text_of

NAMESPACE = "http://www.memsource.com/mxlf/2.0"
_M = f"{{{NAMESPACE}}}"

_NAME = r"(?:[0-9]+|[biuBIU_^]{1,5})"
_CODE = re.compile(rf"(\{{{_NAME}>|<{_NAME}\}}|\{{(?:[0-9]+|j)\}})")
_STATUSES = {0: Status.NEW, 1: Status.CONFIRMED}  # by the step that confirmed it; a later one is a review
_OWN_USERS = 2_000_000_000  # the ids of users added here begin above any that Phrase has given out


class PhraseDialect(Version1):
    may_be_indented = False
    has_unique_ids = True

    def read_states(self, paragraph: XliffParagraph) -> None:
        unit = paragraph.element
        group = unit.getparent()
        contexts = group.find("{*}context-group") if group is not None and group.get(f"{_M}para-id") else None
        about = {} if contexts is None else {context.get("context-type"): text_of(context) for context in contexts}
        paragraph.key = about.get("x-key", "")
        paragraph.notes += (about.get("x-key-note", ""),)
        # The step of the workflow in which it was confirmed.
        step = positive(unit.get(f"{_M}confirmed")) or 0
        for segment in paragraph.segments:
            segment.status = _STATUSES.get(step, Status.REVIEWED)
            if 0 < step < self._step:
                # It is still to be confirmed in this step. A memory takes it all the same, as a person did so before.
                segment.status, segment.was_unstated = Status.DRAFT, True
            if not step and is_true(unit.get(f"{_M}level-edited")):
                segment.status = Status.DRAFT
            if is_true(unit.get(f"{_M}locked")):
                segment.status = Status.LOCKED
            segment.is_machine_made = not step and unit.get(f"{_M}trans-origin") == "mt"
            if unit.get(f"{_M}trans-origin") == "tm":
                segment.match = positive(unit.get(f"{_M}score"), scale=100)
            segment.notes = [line for each in unit.iterchildren(f"{_M}comment") for line in text_of(each).split("\n")]

    def tokens(self, paragraph: XliffParagraph, container: Element) -> list[Token]:
        marks = _marks(paragraph.element, "tunit-metadata")
        if local(container.tag) == "target":
            marks |= _marks(paragraph.element, "tunit-target-metadata")
        tokens: list[Token] = []
        for token in read_tokens(container):
            if isinstance(token, Code):
                tokens.append(token)
            else:
                pieces = enumerate(_CODE.split(token))
                tokens += [_code(piece, marks) if at % 2 else piece for at, piece in pieces if piece]
        return tokens

    def take_codes(self, paragraph: XliffParagraph, segment: XliffSegment, tokens: list[Token]) -> None:
        """Update the target's own list of what its codes stand for, to follow those taken from the source."""
        unit = paragraph.element
        if (listed := unit.find(f"{_M}tunit-target-metadata")) is None:
            return
        written = {code.id: code.described_as for code in tokens if isinstance(code, Code)}
        old = _marks(unit, "tunit-target-metadata")
        for name, mark in _marks(unit, "tunit-metadata").items():
            if written.get(name) != _content(mark):
                continue
            if name in old:
                listed.replace(old[name], copy.deepcopy(mark))
            else:
                listed.append(copy.deepcopy(mark))

    def record(self, paragraph: XliffParagraph) -> None:
        unit = paragraph.element
        for segment, written in paragraph.written_segments():
            if segment.signature:
                is_confirmed = written.status in (Status.CONFIRMED, Status.REVIEWED)
                unit.set(f"{_M}confirmed", str(self._step) if is_confirmed else "0")
                set_attributes(unit, self._signature(f"{_M}modified", segment.signature, now()))
                if segment.is_edited and (segment.status is Status.NEW or written.origin.is_machine):
                    set_attributes(unit, self._signature(f"{_M}created", segment.signature, now()))
            if segment.is_edited:
                unit.set(f"{_M}level-edited", "true")
            # Phrase keeps the origin of a suggestion that a person went on to edit.
            if segment.is_edited and (written.origin.is_machine or written.origin is Origin.MEMORY):
                origin, score = ("mt", 0) if written.origin.is_machine else ("tm", (written.match or 0) / 100)
                scores = dict.fromkeys((f"{_M}score", f"{_M}gross-score"), str(float(score)))
                set_attributes(unit, {**scores, f"{_M}trans-origin": origin, f"{_M}trans-origin-detail": None})
            for comment in written.comments:
                self._add_comment(unit, comment)

    @property
    def _step(self) -> int:
        """The step of the workflow that this file is for."""
        return positive(self.root.get(f"{_M}level")) or 1

    def _add_comment(self, unit: Element, comment: Remark) -> None:
        """Add a line to the segment's one comment. A line that is not its creator's begins with a name."""
        time = time_of(comment)
        if (element := unit.find(f"{_M}comment")) is None:
            element = etree.SubElement(unit, f"{_M}comment")
            set_attributes(element, self._signature("created", comment.author, time))
            if (marks := unit.find(f"{_M}tunit-metadata")) is not None:
                marks.addprevious(element)
        set_attributes(element, {**self._signature("modified", comment.author, time), "resolved": "false"})
        is_creator = element.get("created-by") == element.get("modified-by")
        line = comment.text if is_creator else f"{comment.author}: {comment.text}"
        element.text = "\n".join(filter(None, (element.text, line)))

    def _signature(self, event: str, name: str, time: datetime) -> dict[str, str | None]:
        return {f"{event}-by": self._user_id(name), f"{event}-at": str(int(time.timestamp() * 1000))}

    def _user_id(self, name: str) -> str:
        """Return the id under which the file lists the person, who is added to the list if need be."""
        extra = ensure_child(self.root, f"{_M}extra")  # first, as the standard allows nothing after the last file
        if (users := extra.find(f"{_M}users")) is None:
            users = etree.SubElement(extra, f"{_M}users")
        for user in users:
            if name.casefold() in (user.get("username", "").casefold(), user.get("fullname", "").casefold()):
                return user.get("id", "")
        number = str(_OWN_USERS + len(users))
        etree.SubElement(users, f"{_M}user", id=number, username=name, fullname=name)
        return number


def _marks(unit: Element, side: str) -> dict[str, Element]:
    """Return the descriptions of one side's codes, by their ids."""
    return {mark.get("id", ""): mark for mark in unit.iterfind(f"{_M}{side}/{_M}mark")}


def _content(mark: Element | None) -> str:
    return "" if mark is None else text_of(mark.find(f"{_M}content"))


def _code(notation: str, marks: dict[str, Element]) -> Code:
    edge = {"{>": OPEN, "<}": CLOSE, "{}": ALONE}[notation[0] + notation[-1]]
    name = notation[1:-1]
    return Code(edge, "phrase", name, native=notation, described_as=_content(marks.get(name)))
