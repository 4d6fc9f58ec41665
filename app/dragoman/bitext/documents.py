"""Reading a document and its translation as sentences, and settling their languages."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from dragoman.formats.reading import read_file
from dragoman.formats.segments import cut
from dragoman.formats.units import Status, Unit
from dragoman.text.detection import language_of
from dragoman.text.sentences import Rules
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_models.languages import language_name, same_language

MAX_SENTENCES = 100_000


class Sentence(NamedTuple):
    text: Text
    starts_paragraph: bool
    key: str = ""
    is_draft: bool = False  # as its bilingual file says


class SplitDocument(NamedTuple):
    language: str
    sentences: list[Sentence]


class _File(NamedTuple):
    path: Path
    units: list[Unit]
    language: str | None  # as the text looks
    stated: str | None


def read_documents(
    paths: tuple[Path, Path],
    stated: tuple[str | None, str | None],
    rules: Rules | None,
    *,
    trust_languages: bool = False,
) -> tuple[SplitDocument, SplitDocument]:
    """Read both files. A stated language that a text is plainly not in is refused, unless it is to be trusted."""
    source, target = _read(paths[0], stated[0], is_target=False), _read(paths[1], stated[1], is_target=True)
    if not trust_languages:
        _check_stated(source, target)
    _check_different(source, target)
    target = target._replace(units=_in_order_of(source.units, target.units))
    return _document(source, rules, is_target=False), _document(target, rules, is_target=True)


def _read(path: Path, stated: str | None, *, is_target: bool) -> _File:
    """Read one side. Of a bilingual file, that is its sources or its translations."""
    original = read_file(path)
    units, declared = original.units, original.source_language
    if is_target and any(unit.target and not unit.target.is_blank for unit in units):
        declared = original.target_language
        units = [replace(unit, source=unit.target or Text()) for unit in units]
    if not (units := [unit for unit in units if unit.source.plain.strip()]):
        raise DragomanError(Message("bitext.no-text").about(path))
    return _File(path, units, language_of((unit.source.spaced() for unit in units), stated or declared), stated)


def _check_stated(source: _File, target: _File) -> None:
    for file, other in (source, target), (target, source):
        if file.stated and file.language and not same_language(file.stated, file.language):
            is_swapped = other.language and same_language(other.language, file.stated)
            names = {"found": language_name(file.language), "stated": language_name(file.stated)}
            refusal = Message("bitext.files-swapped" if is_swapped else "bitext.other-language", **names)
            raise DragomanError(refusal.about(file.path))


def _check_different(source: _File, target: _File) -> None:
    one, another = source.stated or source.language, target.stated or target.language
    is_meant = source.stated and target.stated and source.stated != target.stated
    if one and another and same_language(one, another) and not is_meant:
        raise DragomanError("bitext.same-language", source=source.path, target=target.path, language=language_name(one))


def _in_order_of(sources: list[Unit], targets: list[Unit]) -> list[Unit]:
    """Sort the targets as their sources are, by key: files of strings may list them in any order."""
    counts = Counter(unit.key for unit in sources)
    places = {unit.key: at for at, unit in enumerate(sources) if unit.key and counts[unit.key] == 1}
    if sum(unit.key in places for unit in targets) < len(targets) / 2:
        return targets
    place = 0
    wanted = []
    for unit in targets:
        place = places.get(unit.key, place)  # one without a known key stays behind the one before it
        wanted.append(place)
    return [targets[at] for at in sorted(range(len(targets)), key=wanted.__getitem__)]


def _document(file: _File, rules: Rules | None, *, is_target: bool) -> SplitDocument:
    if not (language := file.stated or file.language):
        refusal = Message("bitext.unknown-target-language" if is_target else "bitext.unknown-source-language")
        raise DragomanError(refusal.about(file.path))
    sentences = [
        Sentence(text, at == 0, unit.key, _is_draft(unit))
        for unit in file.units
        for at, (_, text) in enumerate(cut(unit, language, rules))
    ]
    if not sentences:
        raise DragomanError(Message("bitext.no-text").about(file.path))
    if len(sentences) > MAX_SENTENCES:
        raise DragomanError(Message("bitext.too-many-sentences", most=MAX_SENTENCES).about(file.path))
    return SplitDocument(language, sentences)


def _is_draft(unit: Unit) -> bool:
    return bool(unit.target) and unit.status in (Status.NEW, Status.DRAFT) and not unit.unstated
