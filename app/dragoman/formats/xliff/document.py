"""An XLIFF file of any version or dialect, as a document."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from dragoman.formats.document import Document, Fault, SeveralLanguagesError, Slot, UnfitError
from dragoman.formats.elements import is_inside
from dragoman.formats.escaping import declared_by_origin, escaping
from dragoman.formats.units import Origin, Remark, Status, Translation, Unit
from dragoman.formats.xliff import memoq, phrase, trados, wordfast
from dragoman.formats.xliff.codes import write_tokens
from dragoman.formats.xliff.dialect import AUTHOR, XliffDialect, XliffParagraph, XliffSegment, notes_in
from dragoman.formats.xliff.restrictions import CHARACTERS, Limit, Rule
from dragoman.formats.xliff.review_marks import has_tracked_changes
from dragoman.formats.xliff.tagging import Tagging
from dragoman.formats.xliff.version1 import Version1
from dragoman.formats.xliff.version2 import Version2
from dragoman.formats.xliff.xml_file import XmlFile
from dragoman.text.markup import XML_SPACE, Element, local, text_of, xml_safe
from dragoman.text.spans import needs_space_after
from dragoman.text.tagged import Text
from dragoman.text.tracking import TRACKED_NOTE
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_models.languages import find_language, language_name, same_language

_VENDORS: dict[str, type[XliffDialect]] = {
    memoq.NAMESPACE: memoq.Memoq,
    phrase.NAMESPACE: phrase.PhraseDialect,
    wordfast.NAMESPACE: wordfast.Wordfast,
}


class PlacedXliffSegment(NamedTuple):
    """A segment that is offered as a unit, with all that it stands in."""

    address: str
    dialect: XliffDialect
    paragraph: XliffParagraph
    segment: XliffSegment
    tagging: Tagging


class Xliff(Document):
    bilingual = True
    holds_comments = True
    states_lengths = True

    def __init__(self, data: bytes, name: Message | None = None) -> None:
        super().__init__(data)
        self.xml = XmlFile(data, name)
        root = self.xml.root
        if local(root.tag) != "xliff":
            raise DragomanError("xliff.member-not-xliff" if name else "xliff.not-xliff", name=name)
        self._files = [_dialect(root, file) for file in root.iterchildren("{*}file")]
        self._chosen: list[XliffDialect] = []
        self.places: list[PlacedXliffSegment] = []  # of the slots that have been given
        self._restricted: list[PlacedXliffSegment] = []  # those whose targets the file makes demands on
        self._written: dict[Element, PlacedXliffSegment] = {}

    def slots(self, target_language: str | None) -> Iterator[Slot]:
        files = [(file, list(self._places(number, file))) for number, file in enumerate(self._files, 1)]
        # Converters add files of their own with nothing to translate, in any language.
        files = [(file, places) for file, places in files if places] or files[:1]
        self.target_language = choose_language(filter(None, (_language(file, 1) for file, _ in files)), target_language)
        self._chosen = [file for file, _ in files if _language(file, 1) in (None, self.target_language)]
        self.source_language = next(filter(None, (_language(file, 0) for file in self._chosen)), None)
        self._note_skipped(len(files) - len(self._chosen))
        chosen = set(self._chosen)
        for file, places in files:
            if file in chosen:
                self._settle_unstated(places)
                self.places += places
                notes = tuple(notes_in(file.file))
                for place in places:
                    unit = _unit(place, notes)
                    if unit.status is not Status.LOCKED and (place.segment.objection or _restrictions(place.paragraph)):
                        self._restricted.append(place)
                    slot = Slot(unit, partial(self._write, place, unit), place.tagging.appearance)
                    origin = file.file.get("datatype", ""), file.file.get("original", "")
                    yield escaping(self, slot, declared_by_origin(*origin, unit.source))
                    notes = ()

    def save(self, source_language: str, target_language: str) -> bytes:
        self.faults += self._breaches()
        for place in self._written.values():
            place.dialect.record(place.paragraph)
        for file in self._chosen:
            for side, language in enumerate((source_language, target_language)):
                declared = _language(file, side)
                # The client's own spelling and region stay, as their tool finds the job by them.
                is_undeclared = not file.language_holder.get(file.language_attributes[side])
                if is_undeclared or (side and declared and not same_language(declared, language)):
                    file.language_holder.set(file.language_attributes[side], language)
        return self.xml.to_bytes()

    def _places(self, number: int, file: XliffDialect) -> Iterator[PlacedXliffSegment]:
        seen: Counter[str] = Counter()
        for paragraph in file.paragraphs():
            name = paragraph.element.get("id", "")
            for segment in paragraph.segments:
                seen[name] += 1
                source = file.tokens(paragraph, segment.source)
                target = [] if segment.target is None else file.tokens(paragraph, segment.target)
                space = segment.source.get(XML_SPACE) or paragraph.settings.get(XML_SPACE)
                is_indented = file.may_be_indented and space != "preserve"
                tagging = Tagging(source, target, is_indented=is_indented)
                if has_tracked_changes(source + target):
                    segment.notes.append(TRACKED_NOTE)
                if not paragraph.is_translatable:
                    segment.status = Status.LOCKED
                if _is_outdated(segment, tagging):
                    segment.outdated = tagging.target.spaced().strip()
                    tagging = Tagging(source, [], is_indented=is_indented)
                if tagging.source.plain.strip() or (tagging.source.tags and segment.status is not Status.LOCKED):
                    yield PlacedXliffSegment(f"{number}/{name}/{seen[name]}", file, paragraph, segment, tagging)
                else:
                    segment.status = None

    def _settle_unstated(self, places: list[PlacedXliffSegment]) -> None:
        """Decide the states that a file omits. Targets are new if all copy their sources, as many tools start them."""
        unstated = [place for place in places if place.segment.status is None]
        filled = [place.tagging for place in unstated if place.tagging.target.plain.strip()]
        source, target = self.source_language, self.target_language
        are_copies = (
            all(tagging.target.plain == tagging.source.plain for tagging in filled)
            and any(" " in tagging.source.plain for tagging in filled)
            and not (source and target and same_language(source, target))
        )
        for place in unstated:
            # With the real translations given states, those that equal their sources would look like copies.
            is_copy = self.guesses.setdefault(place.address, are_copies)
            place.segment.status = Status.NEW if is_copy else Status.DRAFT
            place.segment.was_unstated = True

    def _write(self, place: PlacedXliffSegment, unit: Unit, translation: Translation) -> None:
        address, dialect, paragraph, segment, tagging = place
        text = translation.text
        is_edited = text != (unit.target or Text())
        if unit.status is Status.LOCKED and is_edited:
            raise DragomanError("xliff.locked", source=unit.source.plain[:40])
        status = translation.status
        if status in (Status.LOCKED, Status.NEW) or unit.status is Status.LOCKED:
            # A lock set in Dragoman says nothing of how finished the translation is.
            status = Status.DRAFT if is_edited else unit.status
        comments = _new_comments(translation, unit)
        if not is_edited and not comments and (status is unit.status or unit.target is None):
            return
        tokens = tagging.tokens(text) if is_edited else []
        if dialect.has_unique_ids and tagging.reuses_an_id(tokens):
            raise UnfitError("xliff.tag-id-reused")
        if segment.target is None and (is_edited or dialect.comments_on_target):
            segment.target = dialect.add_target(paragraph, segment)
        if is_edited and segment.target is not None:
            if wrong := dialect.take_codes(paragraph, segment, tokens):
                self.faults.append(Fault(address, "tag-order", wrong))
            if segment.is_joined_to_next and needs_space_after(unit.source.plain, text.plain):
                tokens.append(" ")
            write_tokens(segment.target, tokens, code_points=dialect.has_code_points)
            if segment.outdated and status is Status.DRAFT:
                # Whoever finishes the draft should still have the old wording.
                comments += (Remark(segment.outdated_note, AUTHOR),)
        segment.is_edited, segment.written = is_edited, replace(translation, status=status, comments=comments)
        self._written[paragraph.element] = place

    def _breaches(self) -> Iterator[Fault]:
        """Yield a fault for each target that the file still objects to, or that breaks its limits or rules."""
        bound: defaultdict[Limit | Rule, list[PlacedXliffSegment]] = defaultdict(list)
        for place in self._restricted:
            segment = place.segment
            if segment.objection and segment.status is Status.DRAFT and not segment.signature:
                yield Fault(place.address, "unfinished", Message("xliff.unfinished", objection=segment.objection))
            for restriction in _restrictions(place.paragraph):
                bound[restriction].append(place)
        for restriction, places in bound.items():
            targets = [_delivered(place) for place in places]
            sources = [place.tagging.source.plain for place in places]
            if all(targets) and (breach := restriction.breach(_joined(places, sources), _joined(places, targets))):
                yield Fault(places[targets.index(max(targets, key=len))].address, *breach)

    def _note_skipped(self, other_files: int) -> None:
        files = [file.file for file in self._chosen]
        inside_tags = (sub for file in files for sub in file.iter("{*}sub") if not sub.get("xid"))
        in_sources = (sub for sub in inside_tags if is_inside(sub, "{*}source"))
        self.skipped.count("xliff.other-languages", other_files)
        self.skipped.count("office.embedded-objects", sum(1 for file in files for _ in file.iter("{*}bin-unit")))
        self.skipped.count("xliff.texts-inside-tags", sum(bool(text_of(sub).strip()) for sub in in_sources))


def choose_language(offered: Iterable[str], wanted: str | None) -> str | None:
    """Return the only language offered, or the one that the wanted language can mean, or None if none is offered."""
    choices = list(dict.fromkeys(offered))
    if len(choices) < 2:
        return next(iter(choices), None)
    if wanted in choices:
        return wanted
    fitting = [choice for choice in choices if wanted and same_language(choice, wanted)]
    if len(fitting) == 1:
        return fitting[0]
    code = "xliff.language-missing" if wanted and not fitting else "xliff.several-languages"
    raise SeveralLanguagesError(code, choices=fitting or choices, language=wanted and language_name(wanted))


def _dialect(root: Element, file: Element) -> XliffDialect:
    if root.get("version", "").startswith("2") or ":document:2" in root.tag:
        return Version2(root, file)
    namespaces = list(file.nsmap.values())
    # Converters of SDLXLIFF files declare its namespace too, and keep none of its records.
    if trados.NAMESPACE in namespaces and (
        file.get("datatype", "").startswith("x-sdlfilter")
        or root.get(f"{{{trados.NAMESPACE}}}version")
        or next(file.iter(f"{{{trados.NAMESPACE}}}seg"), None) is not None
    ):
        return trados.Trados(root, file)
    return next((_VENDORS[name] for name in namespaces if name in _VENDORS), Version1)(root, file)


def _language(file: XliffDialect, side: int) -> str | None:
    """Return the language that a file declares for side 0, the source, or side 1, the target."""
    return find_language(file.language_holder.get(file.language_attributes[side], ""))


def _is_outdated(segment: XliffSegment, tagging: Tagging) -> bool:
    is_open = segment.needs_translation and segment.status is Status.NEW
    return is_open and tagging.target.plain.strip() not in ("", tagging.source.plain.strip())


def _new_comments(translation: Translation, unit: Unit) -> tuple[Remark, ...]:
    """Return the comments that the file does not have yet, with or without their author's name before them."""
    return tuple(
        Remark(xml_safe(text), xml_safe(author) or AUTHOR, created)
        for text, author, created in translation.comments
        if text.strip() not in unit.notes and f"{author}: {text.strip()}" not in unit.notes
    )


def _restrictions(paragraph: XliffParagraph) -> list[Limit | Rule]:
    """Return a paragraph's restrictions, without the length limit of a single segment, which its unit carries."""
    if paragraph.max_length and len(paragraph.segments) > 1:
        return [Limit(paragraph.element, CHARACTERS, None, paragraph.max_length), *paragraph.restrictions]
    return paragraph.restrictions


def _delivered(place: PlacedXliffSegment) -> str:
    if written := place.segment.written:
        return written.text.plain
    return "" if place.segment.status is Status.NEW else place.tagging.target.plain


def _joined(places: list[PlacedXliffSegment], texts: list[str]) -> str:
    """Join segments' texts, with a space where the file has something between two segments of a paragraph."""
    spaced = (not (it.segment.is_joined_to_next or it.segment is it.paragraph.segments[-1]) for it in places)
    return "".join(f"{text} " if has_space else text for text, has_space in zip(texts, spaced, strict=True))


def _unit(place: PlacedXliffSegment, file_notes: tuple[str, ...]) -> Unit:
    address, _, paragraph, segment, tagging = place
    source, status = tagging.source, segment.status or Status.NEW
    target: Text | None = tagging.target
    is_empty = tagging.target.is_blank or (source.plain.strip() and not tagging.target.plain.strip())
    if is_empty or (status is Status.NEW and tagging.target.plain == source.plain):
        target, status = None, status if status is Status.LOCKED else Status.NEW
    elif status is Status.NEW:
        status = Status.DRAFT
    segment.status = status
    objection = f"{segment.objection}." if segment.objection and status is Status.DRAFT else ""
    notes = *file_notes, *paragraph.notes, *segment.notes, segment.outdated_note, objection
    origin = Origin.NMT if segment.is_machine_made and status is Status.DRAFT else Origin.FILE
    is_whole = len(paragraph.segments) == 1
    return Unit(
        address,
        source,
        key=paragraph.key,
        divisible=tagging.divisible,
        fixed=True,
        target=target,
        status=status,
        unstated=segment.was_unstated,
        origin=origin if target else Origin.NONE,
        match=segment.match if target else None,
        notes=tuple(dict.fromkeys(filter(None, notes))),
        max_length=paragraph.max_length if is_whole else None,
        outdated=segment.outdated,
    )
