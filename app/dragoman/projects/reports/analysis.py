"""Words by match band, for a quote."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dragoman.formats.reading import naming, read_file
from dragoman.formats.units import Status
from dragoman.library.settings import setting
from dragoman.pipeline import sheet
from dragoman.pipeline.languages import job_languages
from dragoman.pipeline.references import SeveralMemories, references
from dragoman.projects.counting import count_characters, count_words
from dragoman.text.tagged import Text
from dragoman_models.progress import Notify, Progress, no_notice, no_progress

if TYPE_CHECKING:
    from dragoman.library.database import Library
    from dragoman.memory.search import Memories
    from dragoman.projects.project import Project
    from dragoman.text.sentences import Rules


class Band(StrEnum):
    CONTEXT = "context"
    REPETITIONS = "repetitions"
    EXACT = "100"
    FUZZY_95 = "95-99"
    FUZZY_85 = "85-94"
    FUZZY_75 = "75-84"
    INTERNAL = "internal"  # no match of 75 in a memory, but one with an earlier segment of the job
    FUZZY_50 = "50-74"
    NEW = "new"
    LOCKED = "locked"

    @property
    def label(self) -> str:
        names = {Band.CONTEXT: "Context matches", Band.INTERNAL: "Internal fuzzies"}
        return names.get(self) or (f"{self}%" if self[0].isdigit() else self.capitalize())


Rates = Mapping[Band, float]  # per cent of the price of a new word

DEFAULT_RATES: Rates = dict(zip(Band, (10, 25, 25, 50, 60, 75, 75, 100, 100, 0), strict=True))

_FLOORS = (
    (101, Band.CONTEXT), (100, Band.EXACT), (95, Band.FUZZY_95), (85, Band.FUZZY_85), (75, Band.FUZZY_75),
    (50, Band.FUZZY_50), (0, Band.NEW),
)  # fmt: skip
_USEFUL = 75


def band_of(score: int) -> Band:
    return next(band for floor, band in _FLOORS if score >= floor)


class Source(NamedTuple):
    text: Text
    key: str
    locked: bool


@dataclass(frozen=True, slots=True)
class Count:
    segments: int = 0
    words: int = 0
    characters: int = 0

    def __add__(self, other: "Count") -> "Count":
        return Count(self.segments + other.segments, self.words + other.words, self.characters + other.characters)


@dataclass(frozen=True, slots=True)
class Analysis:
    name: str
    bands: dict[Band, Count]  # every band, in order

    @property
    def total(self) -> Count:
        return sum(self.bands.values(), Count())

    def weighted(self, rates: Rates, band: Band | None = None) -> float:
        """Words at their band's rate, of one band or of all."""
        return round(sum(self.bands[each].words * rates[each] / 100 for each in ([band] if band else Band)), 2)

    def record(self, rates: Rates) -> dict[str, object]:
        """As --json shows it."""
        bands = {
            band: asdict(count) | {"weighted_words": self.weighted(rates, band)} for band, count in self.bands.items()
        }
        return {"file": self.name, **asdict(self.total), "weighted_words": self.weighted(rates), "bands": bands}

    def table(self, rates: Rates) -> list[tuple[object, ...]]:
        """Rows under TABLE_HEADER."""
        lines = [(band.label, count, rates[band], band) for band, count in self.bands.items()]
        return [
            (label, count.segments, count.words, count.characters, rate, self.weighted(rates, band))
            for label, count, rate, band in [*lines, ("Total", self.total, "", None)]
        ]


TABLE_HEADER = ("Band", "Segments", "Words", "Characters", "Rate %", "Weighted words")


def saved_rates() -> dict[Band, float]:
    """The user's grid, which is the setting 'rates'."""
    saved: dict[str, object] = setting("rates", {})
    return {
        band: rate if isinstance(rate := saved.get(band), int | float) else default
        for band, default in DEFAULT_RATES.items()
    }


def analyse_files(
    paths: Sequence[Path],
    source_language: str | None,
    target_language: str | None,
    memories: Sequence[str] = (),
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    rules: "Rules | None" = None,
) -> list[Analysis]:
    """With no project. `memories` are files or names. Files of the same languages are one job."""
    jobs: defaultdict[tuple[str, str], list[tuple[str, list[Source]]]] = defaultdict(list)
    namesakes = Counter(path.name for path in set(paths))
    for path in dict.fromkeys(paths):
        original = read_file(path, target_language)
        with naming(path):
            languages = job_languages(original, source_language, target_language, notify)
        if original.skipped:
            notify(f"{path}: skipped {', '.join(original.skipped)}")
        rows = sheet.rows_of(original, languages[0], rules)
        sources = [Source(row.source, row.unit.key, row.unit.status is Status.LOCKED) for row in rows]
        # The client sees the name, and has no business with the folders unless they tell two files apart.
        jobs[languages].append((path.name if namesakes[path.name] == 1 else str(path), sources))
    analyses = []
    for languages, documents in jobs.items():
        with references(memories, (), languages, progress, notify) as (opened, _):
            analyses += analyse(documents, languages[0], opened, progress)
    return analyses


def analyse_project(library: "Library", project: "Project", progress: Progress = no_progress) -> list[Analysis]:
    """Against its memories as they are now, so with what has been confirmed in it."""
    from dragoman.projects.documents import list_documents
    from dragoman.projects.filtering import Filter, segment_ids
    from dragoman.projects.resources import open_memories
    from dragoman.projects.segments import rows

    documents = []
    for document in list_documents(library, project.id):
        segments = rows(library, segment_ids(library, project.id, Filter(document.id)))
        documents.append(
            (document.name, [Source(row.source, row.key, row.status is Status.LOCKED) for row in segments])
        )
    return analyse(documents, project.job.source_language, open_memories(library, project), progress)


def analyse(
    documents: Sequence[tuple[str, Sequence[Source]]],
    language: str,
    memories: "Memories | SeveralMemories | None" = None,
    progress: Progress = no_progress,
) -> list[Analysis]:
    """One for each document. Repetitions and internal fuzzies count across them, in this order."""
    from dragoman.memory.internal import internal_matches

    total = sum(len(sources) for _, sources in documents)
    bands: list[Band] = []
    first_places: dict[object, int] = {}
    firsts: list[Text] = []
    score = 0
    for _, sources in documents:
        for at, source in enumerate(sources):
            if len(bands) % 100 == 0:
                progress("Analysing", len(bands), total)
            shape = _shape(source.text)
            if source.locked:
                bands.append(Band.LOCKED)
            elif shape in first_places:
                # A repeat can still be a context match, but only if its first place had an exact one.
                exact = bands[first_places[shape]] in (Band.CONTEXT, Band.EXACT)
                in_context = exact and _score(memories, sources, at, 100) > 100
                bands.append(Band.CONTEXT if in_context else Band.REPETITIONS)
            else:
                first_places[shape] = len(bands)
                firsts.append(source.text)
                # A higher minimum is much quicker, and in a run of similar segments the last score is mostly met again.
                met = score >= _USEFUL and _score(memories, sources, at, min(score, 100))
                score = met or _score(memories, sources, at, 50)
                bands.append(band_of(score))
    for place, found in zip(first_places.values(), internal_matches(firsts, language, _USEFUL, progress), strict=True):
        if found and bands[place] in (Band.FUZZY_50, Band.NEW):
            bands[place] = Band.INTERNAL
    progress("Analysing", total, total)
    remaining = iter(bands)
    return [Analysis(name, _counted(zip(sources, remaining, strict=False))) for name, sources in documents]


def combined(analyses: Sequence[Analysis]) -> Analysis:
    return Analysis("All files", {band: sum((each.bands[band] for each in analyses), Count()) for band in Band})


def _shape(text: Text) -> object:
    return (text.plain, tuple((tag.kind, tag.offset) for tag in text.tags)) if text.tags else text.plain


def _score(memories: "Memories | SeveralMemories | None", sources: Sequence[Source], at: int, minimum: int) -> int:
    if memories is None:
        return 0
    before, after = (sources[near].text.plain if 0 <= near < len(sources) else "" for near in (at - 1, at + 1))
    found = memories.search(sources[at].text, before=before, after=after, key=sources[at].key, minimum=minimum, limit=1)
    return found[0].score if found else 0


def _counted(banded: Iterable[tuple[Source, Band]]) -> dict[Band, Count]:
    texts: dict[Band, list[Text]] = {band: [] for band in Band}
    for source, band in banded:
        texts[band].append(source.text)
    return {
        band: Count(len(found), sum(map(count_words, found)), sum(map(count_characters, found)))
        for band, found in texts.items()
    }
