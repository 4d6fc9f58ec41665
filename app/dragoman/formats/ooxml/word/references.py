"""What Word's fields read elsewhere in the document, and keeping that in step with the translation."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import accumulate

from dragoman.formats.elements import attribute
from dragoman.formats.ooxml.word.attributes import ListLabel
from dragoman.formats.ooxml.word.bindings import StoredText
from dragoman.formats.ooxml.word.fields import COMPARING, NESTED, Argument, argument, arguments, classify, escaped
from dragoman.formats.ooxml.word.outline import FieldSpan, Outline, Source, replace_text
from dragoman.formats.ooxml.word.writing import WordParagraph
from dragoman.formats.runs.passages import Passage
from dragoman.text.markup import Element, local, namespace, text_of
from dragoman.text.nesting import is_well_nested
from dragoman.text.tagged import Tag, TagKind, Text

_POINTING = ("REF", "PAGEREF", "NOTEREF", "FTNREF", "GOTOBUTTON", "HYPERLINK", "TOC", "TOA", "INDEX", "XE", "TA", "SEQ")
_COMPUTING = ("=", "SET", "QUOTE", *COMPARING)
_WORD = re.compile(r"\w+")

Values = dict[Source, dict[Element, str]]  # the texts that each source may give, the present one first


def ranges_to_keep(outline: Outline, stories: Sequence[Element], *, has_macros: bool) -> dict[str, str]:
    """Return a tag's label for each range that must stay around its words, by the group of its marks."""
    w = namespace(stories[0])
    names = {attribute(link, "anchor").casefold() for story in stories for link in story.iter(w + "hyperlink")}
    for field in outline.fields.values():
        found = arguments(field.instruction) if field.name in (*_POINTING, *_COMPUTING) else ()
        unquoted = (each.text for each in found if field.name in _POINTING or not each.is_quoted)
        names.update(_WORD.findall(" ".join(unquoted).casefold()))
    # Word sets the bookmarks of a table of contents anew when it updates the table.
    names = {name for name in names if not name.startswith("_toc")}
    names |= {field.source[1] for field in outline.fields.values() if field.source[0] == "bookmark"}
    names |= {name for name in outline.bookmarks if has_macros and not name.startswith(("_", "ole_link"))}
    read = (outline.bookmarks[name] for name in names & outline.bookmarks.keys() - outline.form_bookmarks.keys())
    labels = {f"bookmark {attribute(bookmark.element, 'id')}": "bookmark" for bookmark in read}
    for element in (each for story in stories for each in story.iter(w + "comment", w + "permStart")):
        kind, label = ("comment", "comment") if local(element.tag) == "comment" else ("perm", "editable text")
        labels[f"{kind} {attribute(element, 'id')}"] = label
    return labels


def find_lost_bookmarks(passages: Sequence[Passage]) -> None:
    """Put a bookmark whose tags a translation lacks around the words that a cross-reference to it was given."""
    given: dict[str, str] = {}
    for passage in passages:
        targets = _paired_words(passage.target or Text(), "cross-reference")
        sources = _paired_words(passage.source, "cross-reference")
        given |= {words: targets[number] for number, words in sources.items() if targets.get(number)}
    for passage in passages if given else ():
        for number, words in _paired_words(passage.source, "bookmark").items():
            target, found = passage.target, given.get(words)
            if target and found and target.plain.count(found) == 1 and all(tag.number != number for tag in target.tags):
                start = target.plain.index(found)
                opening = Tag(TagKind.OPEN, number, "bookmark", start)
                closing = opening.as_kind(TagKind.CLOSE).at(start + len(found))
                tags = sorted((closing, *target.tags, opening), key=lambda tag: tag.offset)
                if is_well_nested(tagged := Text(target.plain, tuple(tags))):
                    passage.target = tagged


def _paired_words(text: Text, label: str) -> dict[int, str]:
    return {start.number: text.plain[start.offset : end.offset] for start, end in text.pairs() if start.label == label}


class FieldUpdater:
    """Keeps fields in step with what they read. It notes that when made, so make it before rebuilding paragraphs."""

    def __init__(self, outline: Outline, stored: Mapping[Source, StoredText]) -> None:
        self._before, self._stored = outline, stored
        self._old = _values(outline, stored)

    def update(
        self, after: Outline, paragraphs: Sequence[WordParagraph], labels: Sequence[ListLabel]
    ) -> list[tuple[Element, str]]:
        """Update the fields. Return each whose translation Word will replace with other words, and those words."""
        before, old, new = self._before, self._old, _values(after, self._stored)
        is_by_style = any(field.name == "STYLEREF" and not field.is_shown for field in after.fields.values())
        headings = {each.source: each.target for each in reversed(paragraphs)} if is_by_style else {}
        _update_comparisons(before, after, old, new, headings)
        computed = {
            each.element: each for each in after.fields.values() if classify(each.instruction)[0] is TagKind.CONTENT
        }
        for instruction in (each for paragraph in paragraphs for each in paragraph.instructions):
            if field := computed.get(instruction.element):
                wordings = sorted(instruction.wordings, key=lambda each: each.stretch.role)
                _replace_in_result(field, [_change(each.source, each.target) for each in wordings if each.is_changed])
        changes = [label.change() for label in labels]
        for field in computed.values():
            if field.name in ("REF", "STYLEREF", "LISTNUM"):
                _replace_in_result(field, changes)
        return list(_update_results(before, after, old, new))


def _values(outline: Outline, stored: Mapping[Source, StoredText]) -> Values:
    values: Values = defaultdict(dict)
    for source, each in stored.items():
        values[source][each.element] = each.text
    for field in outline.fields.values():
        if field.name in ("SET", "ASK"):
            source = "bookmark", argument(field.instruction, "1").casefold()
            values[source][field.element] = argument(field.instruction, "2" if field.name == "SET" else r"\d")
    read = {field.source[1] for field in outline.fields.values()}
    read |= {side.text.casefold() for field in outline.fields.values() for side in _sides(field)}
    for name in read & outline.bookmarks.keys():
        bookmark, found = outline.bookmarks[name], values["bookmark", name]
        found[bookmark.element] = bookmark.text
        if form := outline.form_bookmarks.get(name):
            found |= {entry: attribute(entry, "val") for entry in form.element.iter("{*}listEntry")}
        for control in (each for text in bookmark.elements[:1] for each in text.iterancestors("{*}sdt")):
            found |= {item: attribute(item, "displayText") for item in control.iterfind("{*}sdtPr/*/{*}listItem")}
    return values


def _update_comparisons(before: Outline, after: Outline, old: Values, new: Values, headings: Mapping[str, str]) -> None:
    """Where a field compares a text of the document with a literal, give the literal that text's translation."""
    for field in after.fields.values():
        sides = _sides(field)
        for literal, other in (sides, sides[::-1]) if sides else ():
            if NESTED in literal.text or not (literal.is_quoted or NESTED in other.text):
                continue
            inner = field.nested.get(other.start) if other.text == NESTED else None
            if inner and inner.name == "STYLEREF":
                changes = [(literal.text, headings.get(literal.text, literal.text))]
            elif inner and inner.name == "FILLIN" and (earlier := before.fields.get(inner.element)):
                changes = [(argument(earlier.instruction, r"\d"), argument(inner.instruction, r"\d"))]
            elif inner or not other.is_quoted:
                source = inner.source if inner else ("bookmark", other.text.casefold())
                changes = [(text, new[source].get(element, text)) for element, text in old[source].items()]
            else:
                continue
            pattern = literal.text.replace("[", "[[]")
            text = next((now for was, now in changes if was and fnmatchcase(was, pattern)), None)
            if text and not fnmatchcase(text, pattern):
                _set_argument(field, literal, text)
                break


def _update_results(before: Outline, after: Outline, old: Values, new: Values) -> Iterator[tuple[Element, str]]:
    """Refresh the copies that were not offered. Yield each other field that Word will change, and its new text."""
    for element, field in after.fields.items():
        was, now = (next(iter(values[field.source].values()), "") for values in (old, new))
        earlier = before.fields.get(element)
        if not was.strip() or NESTED in now or earlier is None or earlier.text.split() != was.split():
            continue
        if classify(field.instruction)[0] is not TagKind.OPEN:
            _replace_in_result(field, [_change(was, now)])
        elif field.text.casefold().split() != now.casefold().split():
            yield element, now


def _change(old: str, new: str) -> tuple[re.Pattern[str], str]:
    """Return a pattern for the old text, other than in the name of a merge field, and its template."""
    return re.compile(f"{re.escape(old)}(?![^«]*»)"), new.replace("\\", r"\\")


def _replace_in_result(field: FieldSpan, changes: Iterable[tuple[re.Pattern[str], str]]) -> None:
    """Replace patterns by their templates, each once and in the order given, in a result that Word computes."""
    texts = [each for each in field.elements if local(each.tag) == "t"]
    position = 0
    for pattern, template in changes:
        strings = list(map(text_of, texts))
        if found := pattern.search("".join(strings), position):
            new = found.expand(template)
            replace_text(list(zip(accumulate(map(len, strings), initial=0), texts, strict=False)), *found.span(), new)
            position = found.start() + len(new)


def _sides(field: FieldSpan) -> Sequence[Argument]:
    """Return the two sides of a test for equality, if the field makes one."""
    found = arguments(field.instruction) if field.name in COMPARING else []
    return found[:3:2] if len(found) > 2 and found[1].role == "operator" and found[1].text in ("=", "<>") else ()


def _set_argument(field: FieldSpan, old: Argument, text: str) -> None:
    new = escaped(text) if old.is_quoted else f'"{escaped(text)}"'
    if field.codes:
        replace_text(field.codes, old.start, old.end, new)
    else:
        instruction = field.instruction[: old.start] + new + field.instruction[old.end :]
        field.element.set(namespace(field.element) + "instr", instruction)
