"""Reading a file of outputs, references or sources as segments, and lining them up with the reference's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Indel

from dragoman.evaluation.results import LONGEST_SEGMENT
from dragoman.formats.reading import file_data, naming, read_bytes
from dragoman.formats.table import format_of
from dragoman.memory.readers.reading import Reading, is_memory_file, read_rows
from dragoman.text.decoding import decode
from dragoman.text.detection import language_of
from dragoman.text.storage import unpack_text
from dragoman_messages.errors import DragomanError, UsageError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, no_progress
from dragoman_models.languages import language_name, same_language

Languages = tuple[str | None, str | None]

# How JSON Lines, RTF, XML and WMT's SGML begin.
_MARKUP = re.compile(r'\s*(?:\{\s*"[^"\n]*"\s*:|\{\\rtf|<\?xml|<(?:src|ref|tst)set\b)')
# So many lines in a row do not fit their neighbours' references better by chance.
_SLIPPED_LINES, _CLEARLY_BETTER, _FURTHEST_SLIP = 5, 0.1, 2


class SegmentFile(NamedTuple):
    path: Path
    texts: list[str]
    sources: list[str] | None = None  # of a bilingual file
    languages: Languages = (None, None)
    empty_at_end: int = 0  # empty lines at its end, which are not among the texts

    @property
    def is_lines(self) -> bool:
        """Whether messages speak of its lines, and not of its segments."""
        return self.sources is None

    def place(self, number: int) -> Message:
        return Message("evaluation.line" if self.is_lines else "evaluation.segment", number=number)

    def counted(self) -> Message:
        return Message("evaluation.lines" if self.is_lines else "evaluation.segments", count=len(self.texts))


def read_segment_files(
    paths: Sequence[Path], languages: Languages, notify: Notify
) -> tuple[list[SegmentFile], Languages]:
    """Read the files, and complete the languages. Memories come last, as the others tell which side is the target."""
    read: dict[Path, SegmentFile] = {}
    for is_memory, path in sorted(((is_memory_file(path), path) for path in paths), key=lambda each: each[0]):
        source, target = languages
        if is_memory and read and not target:
            target = language_of(text for file in read.values() for text in file.texts)
            if not target:
                raise UsageError(Message("evaluation.target-unclear").about(path))
        read[path] = read_segment_file(path, (source, target), notify)
        languages = source or read[path].languages[0], target or read[path].languages[1]
    return [read[path] for path in paths], languages


def read_segment_file(path: Path, languages: Languages, notify: Notify) -> SegmentFile:
    with naming(path):
        if is_memory_file(path):
            file = _from_memory(path, languages, notify)
        elif not (data := file_data(path)):
            raise DragomanError("evaluation.empty-file")
        elif _is_document(path, data):
            file = _from_document(path, data, languages[1])
        else:
            file = SegmentFile(path, _lines(decode(data).text))
        texts = list(map(_tidy, file.texts))
        if long := next((at for at, text in enumerate(texts, 1) if len(text) > LONGEST_SEGMENT), None):
            raise DragomanError("evaluation.segment-too-long", place=file.place(long), most=LONGEST_SEGMENT)
    while file.is_lines and texts and not texts[-1]:
        texts.pop()
    sources = file.sources and list(map(_tidy, file.sources))
    return SegmentFile(path, texts, sources, file.languages, len(file.texts) - len(texts))


def _is_document(path: Path, data: bytes) -> bool:
    """Tell a document from a file of lines, which may go by any name: ref.de, output.hyp, newstest."""
    with suppress(DragomanError):
        return format_of(path.name, data).name not in ("TXT", "Markdown")
    return False


def _lines(text: str) -> list[str]:
    if _MARKUP.match(text):
        raise DragomanError("evaluation.has-markup")
    # Not splitlines, which also splits at characters that may stand inside a sentence.
    return re.split(r"\r*\n|\r", re.sub(r"\r?\n\Z|\r\Z", "", text))


def _from_document(path: Path, data: bytes, target_language: str | None) -> SegmentFile:
    """Read a document's targets, drafts too. One in a single language gives its paragraphs."""
    original = read_bytes(path.name, data, target_language)
    sources = [unit.source.spaced() for unit in original.units]
    if not original.bilingual:
        return SegmentFile(path, sources)
    targets = [unit.target.spaced() if unit.target else unit.outdated for unit in original.units]
    return SegmentFile(path, targets, sources, (original.source_language, original.target_language))


def _from_memory(path: Path, languages: Languages, notify: Notify) -> SegmentFile:
    sources, targets = [], []
    pairs: dict[tuple[str, str], None] = {}
    for pair, row in read_rows(Reading(path, no_progress, notify, *languages)):
        is_turned = any(asked and not same_language(asked, has) for asked, has in zip(languages, pair[:2], strict=True))
        source, target = (row[2:4], row[:2]) if is_turned else (row[:2], row[2:4])
        sources.append(unpack_text(*source).spaced())
        targets.append(unpack_text(*target).spaced())
        pairs[(pair[1], pair[0]) if is_turned else pair[:2]] = None
    if not pairs and languages[1]:
        raise DragomanError("evaluation.no-translations-into", language=language_name(languages[1]))
    if not pairs:
        raise DragomanError("evaluation.no-translations")
    first = next(iter(pairs))
    if not all(all(map(same_language, pair, first)) for pair in pairs):
        raise UsageError("evaluation.file-has-pairs", pairs=[">".join(pair) for pair in pairs])
    return SegmentFile(path, targets, sources, first)


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def lined_up(file: SegmentFile, reference: SegmentFile, notify: Notify) -> list[str]:
    """Return a text for each of the reference's segments: by source where both have one, and otherwise by place."""
    if file.sources and reference.sources:
        by_source = dict(zip(_numbered(file.sources), file.texts, strict=True))
        missing = sum(key not in by_source for key in _numbered(reference.sources))
        if missing == len(reference.sources):
            raise DragomanError(Message("evaluation.no-common-sources", reference=reference.path).about(file.path))
        if missing:
            notify(Message("evaluation.segments-lacking", path=file.path, count=missing, reference=reference.path))
        return [by_source.get(key, "") for key in _numbered(reference.sources)]
    texts, size = file.texts, len(reference.texts)
    if len(texts) == size:
        return texts
    filled = [text for text in texts if text]
    if len(filled) == sum(map(bool, reference.texts)):  # they differ only in empty lines
        following = iter(filled)
        return [next(following) if text else "" for text in reference.texts]
    if len(texts) + file.empty_at_end == size:  # its last outputs are empty
        return texts + [""] * (size - len(texts))
    raise DragomanError(
        "evaluation.lengths-differ",
        path=file.path,
        size=file.counted(),
        reference=reference.path,
        reference_size=reference.counted(),
    )


def check_in_step(file: SegmentFile, texts: Sequence[str], reference: SegmentFile, notify: Notify) -> None:
    """Check that no lost line has put the later ones beside the wrong reference, hidden by a stray or empty one.

    Files of one length are still scored, as other tools score them.
    """
    if not (file.sources and reference.sources) and (number := _first_slip(texts, reference.texts)):
        where = {"place": reference.place(number), "reference": reference.path}
        if len(file.texts) != len(texts):
            raise DragomanError(Message("evaluation.out-of-step", **where).about(file.path))
        notify(Message("evaluation.scored-out-of-step", **where).about(file.path))


def _first_slip(texts: Sequence[str], references: Sequence[str]) -> int | None:
    runs: Counter[int] = Counter()
    for at, text in enumerate(texts):
        to_beat = Indel.normalized_similarity(text, references[at]) + _CLEARLY_BETTER
        near = range(max(at - _FURTHEST_SLIP, 0), min(at + _FURTHEST_SLIP + 1, len(references)))
        better = (other - at for other in near if Indel.normalized_similarity(text, references[other]) > to_beat)
        runs = Counter({slip: runs[slip] + 1 for slip in better})
        if _SLIPPED_LINES in runs.values():
            return at + 2 - _SLIPPED_LINES
    return None


def _numbered(sources: Sequence[str]) -> list[tuple[str, int]]:
    """Pair each source with how often it has come before, which tells repeats apart."""
    seen: Counter[str] = Counter()
    keys = []
    for source in sources:
        keys.append((source, seen[source]))
        seen[source] += 1
    return keys
