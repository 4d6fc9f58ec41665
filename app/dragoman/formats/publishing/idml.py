"""InDesign's exchange format. A range of one paragraph style is read whole, and its paragraph ends part its units."""

import copy
import re
from collections.abc import Callable, Hashable, Iterator
from itertools import chain, groupby
from urllib.parse import unquote

from lxml import etree

from dragoman.formats.document import Slot
from dragoman.formats.elements import TextHolder
from dragoman.formats.places import PlaceKind, UnitPlace
from dragoman.formats.publishing import idml_styles
from dragoman.formats.publishing.packages import XmlPackage
from dragoman.formats.runs.formatting import Look, Properties, RunStyle
from dragoman.formats.runs.paragraphs import Paragraph, TargetLanguage, Value
from dragoman.formats.runs.passages import NonText, Piece, Unshown, Words
from dragoman.formats.runs.protected import Protection, count_protected, with_protected_marks
from dragoman.text.emphasis import Emphasis
from dragoman.text.markup import Element, append_text, local, move_into
from dragoman.text.tagged import TagKind
from dragoman.text.words import has_letters
from dragoman_messages.errors import DragomanError

_PARAGRAPHS, _RUN = "ParagraphStyleRange", "CharacterStyleRange"
_PAIRS = {
    "HyperlinkTextSource": "link",
    "CrossReferenceSource": "cross-reference",
    "XMLElement": "XML element",
    "Change": "inserted",
}
_OF_THE_PARENT = ("Properties", "XMLAttribute")
_USERS = (_PARAGRAPHS, "TextVariableInstance", "CrossReferenceSource")
_FRAMES = ("TextFrame", "Rectangle", "Oval", "Polygon", "GraphicLine", "Group", "Button", "EPSText")
# Special characters are processing instructions with these codes. The rest only steer the layout.
_CHARACTERS = {
    "18": (TagKind.CONTENT, "page number"),
    "19": (TagKind.CONTENT, "section marker"),
    "8": (TagKind.ANCHOR, "right indent tab"),
}
# Kerning by hand suits only the letters that it was done for.
_UNSEEN = ("AppliedLanguage", "KerningValue")
# Runs are compared and labelled under Word's names for their properties.
_WORD_NAMES = {
    "AppliedCharacterStyle": "rStyle", "AppliedFont": "rFonts", "Underline": "u", "StrikeThru": "strike",
    "PointSize": "sz", "FillColor": "color", "Position": "vertAlign", "Capitalization": "caps", "Tracking": "spacing",
    "FontStyle": "baseline",  # Word has no such property; this is one whose value serves as the label
}  # fmt: skip
_CONTAINERS = {"Cell": PlaceKind.TABLE_CELL, "Footnote": PlaceKind.FOOTNOTE, "Endnote": PlaceKind.ENDNOTE}
# Bold and italic are styles of a font, which the client's font may lack or name otherwise.
_EMPHASES = {
    Emphasis.UNDERLINE: {"u": ("Underline", "true")},
    Emphasis.SUPERSCRIPT: {"vertAlign": ("Position", "Superscript")},
    Emphasis.SUBSCRIPT: {"vertAlign": ("Position", "Subscript")},
}
_DESIGN, _STYLES = "designmap.xml", "Resources/Styles.xml"


class ParagraphRange(Paragraph):
    def __init__(self, part: str, element: Element, styles: idml_styles.StyleSheet) -> None:
        self._element = element
        for change in element.findall(f"{_RUN}/Change[Br][Content]"):
            _part_at_paragraph_ends(change)
        whole = styles.protection(element.get("AppliedParagraphStyle", ""))

        def protection(style: RunStyle) -> Protection:
            return max(whole, styles.protection(style.properties.get("rStyle", ("", ""))[1]))

        super().__init__(part, list(with_protected_marks(_pieces(element, RunStyle({}, _look)), protection)), _EMPHASES)

    def rebuild(self, target: TargetLanguage) -> None:
        parents = [_emptied(self._element)]
        run: tuple[RunStyle, Element] | None = None
        unfolded = (each.markup if isinstance(each, NonText) and each.text else [each] for each in self.pieces())
        for piece in chain.from_iterable(unfolded):
            if isinstance(piece, NonText) and piece.kind in (TagKind.OPEN, TagKind.CLOSE):
                if piece.kind is TagKind.OPEN:
                    parents.append(_emptied(move_into(parents[-1], piece.markup[0])))
                else:
                    _put_into_its_run(parents.pop(), piece.markup[1])
                run = None
                continue
            style = piece.style if isinstance(piece, Words) else piece.markup[1]
            if isinstance(piece, NonText) and style is None:
                move_into(parents[-1], piece.markup[0])
                run = None
                continue
            if run is None or run[0].key != style.key:
                run = style, _new_run(parents[-1], style)
            if isinstance(piece, Words):
                append_text(_content(run[1]), piece.text.replace("\n", "\u2028"))
            else:
                move_into(run[1] if local(piece.markup[0].tag) else _content(run[1]), piece.markup[0])


class InDesign(XmlPackage):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        design = self.root(_DESIGN)
        if design.tag != "Document":
            raise DragomanError("publishing.not-indesign")
        parts = {
            kind: [each.get("src", "") for each in design.iterchildren(f"{{*}}{kind}")]
            for kind in ("Story", "Spread", "MasterSpread")
        }
        self._spreads = list(dict.fromkeys(parts["Spread"] + parts["MasterSpread"]))
        self._stories = sorted(set(parts["Story"]), key=self._reading_order(parts["Story"]))
        self._styles = idml_styles.StyleSheet(self.root(_STYLES) if _STYLES in self.archive else None)
        found = (each for part in self._stories for each in self.root(part).iter(*_USERS))
        used = {each.get(name, "") for each in found for name in idml_styles.USES}
        self._used = {ancestor for each in used for ancestor in self._styles.ancestry(each)}
        if _STYLES in self.archive:
            base = self.root(_STYLES).find(".//ParagraphStyle[@AppliedLanguage]")
            self.source_language = None if base is None else idml_styles.language_of(base.get("AppliedLanguage", ""))

    def slots(self, target_language: str | None) -> Iterator[Slot]:
        for part in (*self._stories, *self._spreads, _DESIGN):
            yield from self.read(part)
        if _STYLES in self.archive:
            yield from self.read(_STYLES)
        ranges = (each for part in self._stories for each in self.root(part).iter(_PARAGRAPHS))
        labels = {re.sub(r"\^.", "", each.get("NumberingExpression", "")) for each in ranges}
        self.skipped.count("publishing.unstyled-list-labels", sum(map(has_letters, labels)))
        for path, code in (
            ("HiddenText", "publishing.hidden-passages"),
            ("Note", "publishing.editorial-notes"),
            ("Change[@ChangeType='DeletedText']", "office.tracked-deletions"),
        ):
            self.skipped.count(code, sum(len(self.root(part).findall(f".//{path}")) for part in self._stories))

    def places(self, root: Element) -> Iterator[TextHolder]:
        if local(root.tag) in ("Document", "Styles"):
            yield from idml_styles.generated_wording(root, self._used)
            return
        for element in root.iter(_PARAGRAPHS, "ObjectExportOption"):
            yield element, None if element.tag == _PARAGRAPHS else "CustomAltText"

    def paragraph(self, part: str, place: TextHolder) -> Paragraph | None:
        element, attribute = place
        if any(map(_is_unshown, element.iterancestors())):
            return None
        if attribute and element.get(attribute, "").startswith("$ID/"):
            return None
        if part in (_DESIGN, _STYLES):
            kind = Value if element.tag in ("Topic", "Section") else idml_styles.GeneratedText
            value = kind(part, *place)
            return value if value.has_letters or part in self.guesses else None
        if attribute:
            return Value(part, element, attribute)
        paragraphs = ParagraphRange(part, element, self._styles)
        self.skipped.count("office.protected-passages", count_protected(paragraphs.original))
        return paragraphs

    def place_of(self, part: str, holder: TextHolder) -> UnitPlace:
        element, attribute = holder
        if attribute or part in (_DESIGN, _STYLES):
            return UnitPlace(PlaceKind.ALT_TEXT if attribute == "CustomAltText" else PlaceKind.LABEL)
        # A style's id has the names of its groups before its own.
        style = unquote(element.get("AppliedParagraphStyle", "")).removeprefix("ParagraphStyle/").rpartition(":")[2]
        container = next(element.iterancestors(*_CONTAINERS), None)
        kind = PlaceKind.TEXT if container is None else _CONTAINERS[container.tag]
        return UnitPlace(kind, style=style.removeprefix("$ID/"))

    def adapt(self, source_language: str, target_language: str) -> None:
        target, language = TargetLanguage.of(source_language, target_language), idml_styles.name_of(target_language)
        direction = "RightToLeftDirection" if target.is_right_to_left else "LeftToRightDirection"
        sides = {"LeftAlign": "RightAlign", "LeftJustified": "RightJustified"}
        sides |= {right: left for left, right in sides.items()}
        resources = [part for part in (_STYLES, "Resources/Preferences.xml") if part in self.archive]
        for part in (*self._stories, *resources):
            self.edited.add(part)
            for element in self.root(part).iter(etree.Element):
                if "No Language" not in element.get("AppliedLanguage", "No Language"):
                    element.set("AppliedLanguage", language)
                # Only the world-ready composers join and order the letters of these scripts.
                if target.is_complex and element.get("Composer") in ("HL Composer", "HL Single"):
                    element.set("Composer", f"{element.get('Composer')} Optyca")
                for name in ("ParagraphDirection", "StoryDirection", "TableDirection"):
                    if target.changes_direction and name in element.attrib:
                        element.set(name, direction)
                if target.changes_direction and (side := sides.get(element.get("Justification", ""))):
                    element.set("Justification", side)

    def _reading_order(self, stories: list[str]) -> Callable[[str], tuple[int, int]]:
        """Return a key that sorts stories by the spread where each begins. The file lists them as they were made."""
        frames = (frame.get("ParentStory") for part in self._spreads for frame in self.root(part).iter("TextFrame"))
        order = {story: place for place, story in enumerate(dict.fromkeys(frames))}
        listed = {part: place for place, part in enumerate(stories)}
        return lambda part: (order.get(re.sub(r".*_|\.xml$", "", part), len(order)), listed[part])


def _part_at_paragraph_ends(change: Element) -> None:
    """Split a tracked insertion at paragraph ends, as a pair around one would cut the sentence where it begins."""
    groups = [list(group) for _, group in groupby(change, lambda each: each.tag == "Br")]
    for group in reversed(groups[1:] if not _is_unshown(change) else []):
        change.addnext(part := etree.Element("Change"))
        part.attrib.update(change.items())
        part.extend(group)


def _pieces(parent: Element, style: RunStyle, in_run: bool = False) -> Iterator[Piece]:
    for element in parent:
        name = local(element.tag)
        markup = element, style if in_run else None
        if name == _RUN:
            yield from _pieces(element, _style(element, style), True)
        elif name == "Content":
            yield from _characters(element, style)
        elif name in ("Br", "Table", _PARAGRAPHS):
            yield NonText(Unshown.BOUNDARY, markup)
        elif name in _PAIRS and not _is_unshown(element):
            yield NonText(TagKind.OPEN, markup, _PAIRS[name])
            yield from _pieces(element, style, in_run)
            yield NonText(TagKind.CLOSE, markup)
        elif name in ("Footnote", "EndnoteRange", "Endnote"):
            yield NonText(TagKind.ANCHOR, markup, "footnote")
        elif name == "TextVariableInstance":
            yield NonText(TagKind.CONTENT, markup, "variable")
        elif name in _FRAMES:
            setting = element.find("AnchoredObjectSetting")
            is_inline = setting is None or setting.get("AnchoredPosition", "InlinePosition") == "InlinePosition"
            yield NonText(TagKind.CONTENT if is_inline else TagKind.ANCHOR, markup, "picture or frame")
        elif name and name not in _OF_THE_PARENT:
            yield NonText(Unshown.SILENT, markup)


def _characters(content: Element, style: RunStyle) -> Iterator[Piece]:
    for element in (content, *content):
        if element is not content:
            kind, label = _CHARACTERS.get((element.text or "").strip(), (Unshown.SILENT, ""))
            yield NonText(kind, (element, style), label)
        if text := content.text if element is content else element.tail:
            yield Words(text.replace("\u2028", "\n"), style)


def _is_unshown(element: Element) -> bool:
    return element.tag in ("HiddenText", "Note") or element.get("ChangeType") == "DeletedText"


def _style(run: Element, outer: RunStyle) -> RunStyle:
    own: dict[str, object] = {str(name): (name, value) for name, value in run.items() if name not in _UNSEEN}
    own |= {local(each.tag): each for each in run.iterfind("Properties/*")}
    return RunStyle({**outer.properties, **{_WORD_NAMES.get(name, name): value for name, value in own.items()}}, _look)


def _look(properties: Properties) -> Look:
    look: dict[str, Hashable] = {}
    for name, native in properties.items():
        value = native[1] if isinstance(native, tuple) else " ".join(" ".join(native.itertext()).split())
        if "[No character style]" not in value:
            is_label = name in ("baseline", "vertAlign")
            shown = value.lower() if is_label else value.removeprefix("CharacterStyle/")
            look[name] = "" if value == "false" else shown
    return look


def _new_run(parent: Element, style: RunStyle) -> Element:
    natives = style.properties.values()
    run = etree.SubElement(parent, _RUN, AppliedCharacterStyle="CharacterStyle/$ID/[No character style]")
    run.attrib.update([native for native in natives if isinstance(native, tuple)])
    if elements := [copy.deepcopy(native) for native in natives if not isinstance(native, tuple)]:
        etree.SubElement(run, "Properties").extend(elements)
    return run


def _content(run: Element) -> Element:
    last = next(run.iterchildren(reversed=True), None)
    return last if last is not None and last.tag == "Content" else etree.SubElement(run, "Content")


def _put_into_its_run(pair: Element, outer: RunStyle | None) -> None:
    """Move a link in one style inside its run, as InDesign writes it."""
    inside = [each for each in pair if each.tag not in _OF_THE_PARENT]
    if outer is not None and len(inside) == 1 and inside[0].tag == _RUN:
        pair.addprevious(run := inside[0])
        pair.extend([each for each in run if each.tag != "Properties"])
        run.append(pair)


def _emptied(element: Element) -> Element:
    element[:] = [each for each in element if each.tag in _OF_THE_PARENT]
    return element
