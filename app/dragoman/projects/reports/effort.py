"""How much of what was offered had to be edited, by its origin."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cache, partial

import regex
from rapidfuzz.distance import Levenshtein

from dragoman.formats.units import Origin
from dragoman.library.database import Library
from dragoman.projects.documents import list_documents
from dragoman.projects.offers import OfferedText, read_offers
from dragoman.projects.project import Project
from dragoman.projects.reports.bands import Band, band_of
from dragoman.projects.reports.tables import Report, ReportTable
from dragoman.text.words import UNSPACED
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress, no_progress
from dragoman_models.languages import is_unspaced

HEADER = (
    "Origin", "Segments", "Words", "Unchanged segments", "Unchanged words", "Character edits", "Characters edited %",
    "Word edits", "Words edited %",
)  # fmt: skip
METHOD = (
    "Confirmed segments, against the text that each began as. Words are those of the source. An edit is one insertion, "
    "deletion or replacement in the target, and its share is of the longer of the two texts. Tags do not count."
)
_FUZZY = (Band.FUZZY_95, Band.FUZZY_85, Band.FUZZY_75, Band.FUZZY_50)
_ORIGINS: dict[str, str] = {  # the code of each row's name, in the table's order
    Origin.NMT: "projects.origin.nmt",
    Origin.LLM: "projects.origin.llm",
    Origin.REPAIR: "projects.origin.adapted",
    Band.CONTEXT: "projects.origin.context",
    Band.EXACT: "projects.origin.exact",
    **dict.fromkeys(_FUZZY, "projects.origin.fuzzy"),
    Origin.MEMORY: "projects.origin.other-match",
    Origin.REPEAT: "projects.origin.repeat",
    Origin.FILE: "projects.origin.file",
    Origin.COPY: "projects.origin.copy",
    Origin.PSEUDO: "projects.origin.pseudo",
    Origin.PERSON: "projects.origin.person",
}
_WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[^\s{UNSPACED}]+")
_MOST_CUTS = 200  # places that are tried for one cut, so that a huge segment takes no longer than it should


@dataclass(slots=True)
class Edits:
    segments: int = 0
    words: int = 0
    unchanged_segments: int = 0
    unchanged_words: int = 0
    character_edits: int = 0
    characters_compared: int = 0
    word_edits: int = 0
    words_compared: int = 0

    @property
    def character_share(self) -> float:
        return self.character_edits / max(self.characters_compared, 1)

    @property
    def word_share(self) -> float:
        return self.word_edits / max(self.words_compared, 1)

    def record(self) -> dict[str, object]:
        counts = ("segments", "words", "unchanged_segments", "unchanged_words", "character_edits", "word_edits")
        shares = {"character_share": round(self.character_share, 4), "word_share": round(self.word_share, 4)}
        return {name: getattr(self, name) for name in counts} | shares

    def cells(self) -> tuple[object, ...]:
        return (
            self.segments, self.words, self.unchanged_segments, self.unchanged_words, self.character_edits,
            round(100 * self.character_share, 1), self.word_edits, round(100 * self.word_share, 1),
        )  # fmt: skip


@dataclass(frozen=True)
class Effort:
    document: str | None  # none for the whole project
    origins: dict[str, Edits]
    unconfirmed: int  # segments that are left out for that

    @property
    def total(self) -> Edits:
        return _added(self.origins.values())

    @property
    def summary(self) -> Message:
        total = self.total
        if not total.segments:
            return Message("projects.no-effort")
        return Message(
            "projects.effort-so-far" if self.unconfirmed else "projects.effort",
            unchanged=total.unchanged_words,
            words=total.words,
            share=total.character_share,
            unconfirmed=self.unconfirmed,
        )

    def table(self) -> ReportTable:
        cells = [(Message(_ORIGINS[origin], range=origin), *edits.cells()) for origin, edits in self.origins.items()]
        cells.append((Message("projects.total"), *self.total.cells()))
        return ReportTable(self.document or Message("projects.all-documents"), HEADER, cells, has_total=True)

    def record(self) -> dict[str, object]:
        """Return the effort as --json shows it."""
        origins = {origin: edits.record() for origin, edits in self.origins.items()}
        return {"document": self.document, **self.total.record(), "unconfirmed": self.unconfirmed, "origins": origins}


def measure_effort(
    library: Library, project: Project, progress: Progress = no_progress, document_id: int | None = None
) -> list[Effort]:
    """Measure each document's effort. Unless there is just one, the effort of all together comes first."""
    words_of = _WORD.findall if is_unspaced(project.job.target_language) else str.split
    efforts = []
    with library.snapshot():
        documents = [each for each in list_documents(library, project.id) if document_id in (None, each.id)]
        for done, document in enumerate(documents):
            progress(Message("projects.measuring"), done, len(documents))
            efforts.append(_effort(library, document.id, document.name, words_of))
    if len(efforts) == 1:
        return efforts
    found = {origin: [each.origins[origin] for each in efforts if origin in each.origins] for origin in _ORIGINS}
    together = {origin: _added(some) for origin, some in found.items() if some}
    return [Effort(None, together, sum(each.unconfirmed for each in efforts)), *efforts]


def effort_report(project: Project, efforts: Sequence[Effort]) -> Report:
    return Report(f"Effort: {project.label}", [efforts[0].summary, METHOD], [each.table() for each in efforts])


def _effort(library: Library, document_id: int, name: str, words_of: Callable[[str], list[str]]) -> Effort:
    query = """SELECT coalesce(unlocked_status, status), offered, target, origin, match, words, edited IS NULL
        FROM shown_segments WHERE document_id = ?"""
    origins: defaultdict[str, Edits] = defaultdict(Edits)
    unconfirmed = 0
    for status, packed, target, *began in library.connection.execute(query, (document_id,)):
        if status not in ("confirmed", "reviewed"):
            if status != "locked":
                unconfirmed += 1
            continue
        offers = read_offers(packed, target, *began)
        is_unchanged = True
        for offer, (before, after) in zip(offers, _paired(offers, target), strict=True):
            edits = origins[_origin(offer.origin, offer.match)]
            old, new = words_of(before), words_of(after)
            edits.words += offer.words
            edits.characters_compared += max(len(before), len(after))
            edits.words_compared += max(len(old), len(new))
            if before == after and offer.origin is not Origin.PERSON:
                edits.unchanged_words += offer.words
            else:
                is_unchanged = False
                edits.character_edits += Levenshtein.distance(before, after)
                edits.word_edits += Levenshtein.distance(old, new)
        # A merged segment is one segment, of the origin of most of its words.
        main = max(offers, key=lambda offer: offer.words)
        edits = origins[_origin(main.origin, main.match)]
        edits.segments += 1
        edits.unchanged_segments += is_unchanged
    return Effort(name, {origin: origins[origin] for origin in _ORIGINS if origin in origins}, unconfirmed)


@cache
def _origin(origin: Origin, match: int | None) -> str:
    band = band_of(match or 0)
    return band if origin is Origin.MEMORY and band is not Band.NEW else origin


def _paired(offers: Sequence[OfferedText], target: str) -> Iterator[tuple[str, str]]:
    """Yield each offer's text with its stretch of the target, cut between words where that needs the fewest edits."""
    for at, offer in enumerate(offers[:-1]):
        end = _cheapest(target, partial(_cost, offers[at:], target))
        yield _trimmed(offer, target[:end].strip()), target[:end].strip()
        target = target[end:].strip()
    yield _trimmed(offers[-1], target), target


def _cost(offers: Sequence[OfferedText], target: str, cut: int) -> int:
    """Count the edits if the first offer gets the target up to the cut. Text typed from scratch may have any length."""
    head, rest = target[:cut].strip(), target[cut:].strip()
    own = Levenshtein.distance(_trimmed(offers[0], head), head) if offers[0].text else 0
    others = " ".join(_trimmed(offer, rest) for offer in offers[1:] if offer.text)
    has_scratch = any(not offer.text for offer in offers[1:])
    return own + (0 if has_scratch and offers[0].text else Levenshtein.distance(others, rest))


def _trimmed(offer: OfferedText, target: str) -> str:
    """Return the stretch that this target comes from, of a text that was offered before a split."""
    text = offer.text

    def distance(stretch: str) -> int:
        return Levenshtein.distance(stretch.strip(), target)

    if offer.cut_at_start:
        length = len(target) if offer.cut_at_end else len(text)
        text = text[_cheapest(text, lambda cut: distance(text[cut:].lstrip()[:length])) :].strip()
    if offer.cut_at_end:
        text = text[: _cheapest(text, lambda cut: distance(text[:cut]))].strip()
    return text


def _cheapest(text: str, cost: Callable[[int], int]) -> int:
    cuts = [0, *(word.end() for word in _WORD.finditer(text))]
    return min([*cuts[:: len(cuts) // _MOST_CUTS + 1], len(text)], key=cost)


def _added(parts: Iterable[Edits]) -> Edits:
    return Edits(*map(sum, zip(*map(astuple, parts), strict=True)))
