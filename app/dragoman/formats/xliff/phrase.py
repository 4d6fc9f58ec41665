"""MXLIFF: Phrase writes its codes as text, {1} and {2>like this<2}, and its state in attributes."""

import re

from lxml import etree

from dragoman.formats.units import Origin, Status
from dragoman.formats.xliff.codes import ALONE, CLOSE, OPEN, Code, Token, read_tokens
from dragoman.formats.xliff.dialect import Paragraph, now, positive
from dragoman.formats.xliff.version1 import Version1
from dragoman.formats.xliff.xml_file import set_attributes
from dragoman.text.markup import Element, text_of

NAMESPACE = "http://www.memsource.com/mxlf/2.0"
_M = f"{{{NAMESPACE}}}"

_NAME = r"(?:[0-9]+|[biuBIU_^]{1,5})"
_CODE = re.compile(rf"(\{{{_NAME}>|<{_NAME}\}}|\{{(?:[0-9]+|j)\}})")


class Phrase(Version1):
    may_be_indented = False

    def read_states(self, paragraph: Paragraph) -> None:
        unit = paragraph.element
        group = unit.getparent()
        contexts = group.find("{*}context-group") if group is not None and group.get(f"{_M}para-id") else None
        about = {} if contexts is None else {context.get("context-type"): text_of(context) for context in contexts}
        paragraph.key = about.get("x-key", "")
        paragraph.notes += (about.get("x-key-note", ""),)
        # The step of the workflow in which it was confirmed.
        step = positive(unit.get(f"{_M}confirmed")) or 0
        for segment in paragraph.segments:
            segment.status = Status.REVIEWED if step > 1 else Status.CONFIRMED if step else Status.NEW
            if not step and unit.get(f"{_M}level-edited") == "true":
                segment.status = Status.DRAFT
            if unit.get(f"{_M}locked") == "true":
                segment.status = Status.LOCKED
            if unit.get(f"{_M}trans-origin") == "tm":
                segment.match = positive(unit.get(f"{_M}score"), scale=100)
            segment.notes = [line for each in unit.iterchildren(f"{_M}comment") for line in text_of(each).split("\n")]

    def tokens(self, paragraph: Paragraph, container: Element) -> list[Token]:
        tokens: list[Token] = []
        for token in read_tokens(container):
            if isinstance(token, Code):
                tokens.append(token)
            else:
                tokens += [_code(piece) if at % 2 else piece for at, piece in enumerate(_CODE.split(token)) if piece]
        return tokens

    def record(self, paragraph: Paragraph) -> None:
        unit = paragraph.element
        time = str(int(now().timestamp() * 1000))
        for segment in paragraph.segments:
            if not (written := segment.written):
                continue
            if segment.is_edited or written.status is not segment.status:
                is_confirmed = written.status in (Status.CONFIRMED, Status.REVIEWED)
                unit.set(f"{_M}confirmed", self.root.get(f"{_M}level", "1") if is_confirmed else "0")
            if segment.is_edited:
                set_attributes(unit, {f"{_M}level-edited": "true", f"{_M}modified-at": time})
            # Phrase keeps the origin of a suggestion that a person went on to edit.
            if segment.is_edited and (written.origin.is_machine or written.origin is Origin.MEMORY):
                origin, score = ("mt", 0) if written.origin.is_machine else ("tm", (written.match or 0) / 100)
                scores = dict.fromkeys((f"{_M}score", f"{_M}gross-score"), str(float(score)))
                set_attributes(unit, {**scores, f"{_M}trans-origin": origin, f"{_M}trans-origin-detail": None})
            if written.comments:
                if (comment := unit.find(f"{_M}comment")) is None:
                    comment = etree.SubElement(unit, f"{_M}comment", {"created-at": time})
                    if (marks := unit.find(f"{_M}tunit-metadata")) is not None:
                        marks.addprevious(comment)
                set_attributes(comment, {"modified-at": time, "resolved": "false"})
                comment.text = "\n".join(filter(None, (comment.text, *(each.text for each in written.comments))))


def _code(notation: str) -> Code:
    edge = OPEN if notation.endswith(">") else CLOSE if notation.startswith("<") else ALONE
    return Code(edge, "phrase", notation[1:-1], native=notation)
