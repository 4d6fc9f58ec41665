"""Giving a Word document the translation that was made of it elsewhere, so that the two can be revised together."""

import json
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path, PurePosixPath

from dragoman.formats.ooxml.word.incoming_comments import comments_in, new_comments
from dragoman.formats.ooxml.word.pair import Excerpt, PairedExcerpts, WordTranslation, packed_pair, size_of
from dragoman.formats.places import PlaceKind
from dragoman.formats.reading import leaving_out, naming, read_bytes, read_file, read_stored
from dragoman.formats.segments import cut
from dragoman.formats.units import Unit
from dragoman.library.database import Library
from dragoman.library.names import same_name
from dragoman.pipeline.files.file_segments import segments_of
from dragoman.projects.documents import ProjectDocument, list_documents, remove_document
from dragoman.projects.files import file_bytes
from dragoman.projects.intake.adding import replace_original
from dragoman.projects.intake.segmenting import Segmenter
from dragoman.projects.intake.versions import Columns, EarlierVersion, NewSegment, NewVersion
from dragoman.projects.project import Project
from dragoman.text.detection import language_of
from dragoman.text.tagged import TagKind
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress
from dragoman_models.languages import language_name, same_language

_Paragraphs = tuple[Sequence[Unit], Unit | None]  # of the source, and the one that translates them

_SLACK = 20  # characters, by which short texts may differ in length whatever their ratio
_LEAST_IN_STEP = 0.9  # of the paragraphs, for two files of the same structure
_LEAST_PAIRED = 0.3


def add_translation(
    library: Library, project: Project, document: ProjectDocument, path: Path, progress: Progress, notify: Notify
) -> ProjectDocument:
    """Replace a Word document by itself with this translation, whose name it takes. It is one step to undo."""
    source_language, language = project.job.languages
    file = read_file(path)
    if document.format != "DOCX" or file.format.name != "DOCX":
        raise DragomanError("revising.not-two-word-files")
    source = read_stored(document.name, file_bytes(library, document.id))
    with naming(path):
        translation = WordTranslation(file.data)
        # What the translator remarked is no part of the translation.
        remarks = new_comments(comments_in(source), comments_in(translation.accepted))
        addresses = {address for remark in remarks for address in remark.addresses}
        targets = [unit for unit in translation.accepted.units if unit.address not in addresses]
        found = language_of((unit.source.spaced() for unit in targets), language)
        if found and not same_language(found, language):
            raise DragomanError("revising.other-language", found=language_name(found), wanted=language_name(language))
        paragraphs = _paired(source.units, targets, (source_language, language), progress, notify)
    ratio = _ratio(source.units, targets)
    excerpts = [
        segment
        for sources, target in paragraphs
        for segment in _segments(
            sources, target, project, ratio, is_whole=bool(target and target.address in translation.tracked)
        )
    ]
    name = str(PurePosixPath(document.name).with_name(path.name))
    packed = packed_pair(source.data, file.data, excerpts, document.name)
    pair = leaving_out(read_bytes(name, packed, language), project.job.leave_out)
    segments, segmenter = segments_of(pair, source_language), Segmenter(library, project)

    def match(earlier: EarlierVersion) -> NewVersion:
        if any(old.has_own_text or old.comments or old.marks for old in earlier.segments):
            raise DragomanError("revising.worked-on", document=document.name)
        return NewVersion(segments, [NewSegment(segmenter.columns(it) | _own_formatting(it.unit)) for it in segments])

    match(EarlierVersion(library, document))  # refused before anything is removed
    for other in list_documents(library, project.id):
        # Both files may have been dropped on the window together.
        if other.id != document.id and same_name(other.name, name) and file_bytes(library, other.id) == file.data:
            remove_document(library, other)
    done = replace_original(library, project, document, pair, match, Message("revising.step.add-translation"), progress)
    lacking, extra = sum(not target for _, target in paragraphs), sum(not sources for sources, _ in paragraphs)
    if lacking or extra:
        notify(Message("revising.unpaired", lacking=lacking, extra=extra).about(name))
    return done.document


def _own_formatting(unit: Unit) -> Columns:
    """Dismiss what the check of tags says of the formatting and the comments' anchors that only the translation has."""
    of_source = {tag.number for tag in unit.source.tags}
    own = (tag for tag in (unit.target.tags if unit.target else ()) if tag.number not in of_source and not tag.is_added)
    names = dict.fromkeys(str(tag) for tag in own if tag.kind is TagKind.OPEN and tag.label != "link")
    return {"dismissed": json.dumps([["tags.surplus", name] for name in names])}


def _position(unit: Unit) -> str:
    """Comments have none to compare, as each new one moves those after it."""
    return "" if unit.place.kind is PlaceKind.COMMENT else unit.address


def _paired(
    sources: list[Unit], targets: list[Unit], languages: tuple[str, str], progress: Progress, notify: Notify
) -> list[_Paragraphs]:
    """Pair the paragraphs: by place where the translation was typed over its source, and otherwise by meaning."""
    if list(map(_position, sources)) == list(map(_position, targets)):
        ratio, pairs = _ratio(sources, targets), list(zip(sources, targets, strict=True))
        in_step = sum(_fit(size_of(one.source), size_of(other.source), ratio) for one, other in pairs)
        if in_step >= _LEAST_IN_STEP * len(pairs):
            return [([one], other) for one, other in pairs]
    from dragoman.alignment.aligner import Aligner
    from dragoman.bitext.aligning import pairs_of
    from dragoman.bitext.documents import Sentence, SplitDocument

    one, other = (
        SplitDocument(language, [Sentence(unit.source, starts_paragraph=False) for unit in units])
        for language, units in zip(languages, (sources, targets), strict=True)
    )
    with Aligner(progress, notify) as aligner:
        found = pairs_of(one, other, aligner, progress) if targets else []
    if sum(each.is_likely for each in found) < max(_LEAST_PAIRED * min(len(sources), len(targets)), 1):
        raise DragomanError("revising.not-its-translation")
    partners = {each.targets[0]: each.sources for each in found}
    paired = {at for each in found for at in each.sources}

    def left_out(start: int) -> Iterator[_Paragraphs]:
        while start < len(sources) and start not in paired:
            yield [sources[start]], None
            paired.add(start)
            start += 1

    paragraphs = list(left_out(0))
    for at, target in enumerate(targets):
        paragraphs.append(([sources[each] for each in partners.get(at, ())], target))
        for each in partners.get(at, ()):
            paragraphs += left_out(each + 1)
    return paragraphs


def _segments(
    sources: Sequence[Unit], target: Unit | None, project: Project, ratio: float, *, is_whole: bool
) -> list[PairedExcerpts]:
    """Pair two paragraphs sentence by sentence, if they have as many and of like lengths. Else they stay whole."""
    if target and len(sources) == 1 and not is_whole:
        ones, others = map(_sentences, (sources[0], target), project.job.languages)
        sizes = ((one.end - one.start, other.end - other.start) for one, other in zip(ones, others, strict=True))
        if len(ones) == len(others) > 1 and all(_fit(*each, ratio) for each in sizes):
            return [PairedExcerpts([one], other) for one, other in zip(ones, others, strict=True)]
    return [PairedExcerpts(list(map(_whole, sources)), _whole(target) if target else None)]


def _sentences(unit: Unit, language: str) -> list[Excerpt]:
    ends = [0, *accumulate(size_of(text) for _, text in cut(unit, language))]
    if ends[-1] != size_of(unit.source):
        return [_whole(unit)]  # something lies between its sentences, such as a bullet
    return [Excerpt(unit.address, start, end) for start, end in pairwise(ends)]


def _whole(unit: Unit) -> Excerpt:
    return Excerpt(unit.address, 0, size_of(unit.source))


def _ratio(sources: Sequence[Unit], targets: Sequence[Unit]) -> float:
    source_size, target_size = (sum(size_of(unit.source) for unit in units) for units in (sources, targets))
    return (target_size + 1) / (source_size + 1)


def _fit(source_size: int, target_size: int, ratio: float) -> bool:
    shorter, longer = sorted((source_size * ratio, target_size))
    return longer <= 1.6 * shorter + _SLACK
