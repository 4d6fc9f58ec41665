"""Words by match band, for a quote."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.formats.reading import naming, read_file
from dragoman.formats.units import Status
from dragoman.library.database import Library
from dragoman.pipeline.files.file_segments import segments_of
from dragoman.pipeline.files.languages import job_languages
from dragoman.pipeline.references import SeveralMemories, references
from dragoman.projects.counting import count_characters, count_words
from dragoman.projects.documents import list_documents
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.project import Project
from dragoman.projects.reports.bands import AnalysedSegment, Band, Price, Rates
from dragoman.projects.reports.tables import ReportTable, save_workbook
from dragoman.projects.resources import open_memories
from dragoman.projects.segments import rows
from dragoman.text.sentences import Rules
from dragoman.text.tagged import Text
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models.languages import language_name

if TYPE_CHECKING:
    from dragoman.memory.search import Memories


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
    language: str = ""  # the target language, in a project with several

    @property
    def title(self) -> str:
        if not self.language:
            return self.name
        return Message("languages.analysis", language=language_name(self.language), name=self.name)

    @property
    def total(self) -> Count:
        return sum(self.bands.values(), Count())

    def weighted(self, rates: Rates, band: Band | None = None) -> float:
        """Return the words at their band's rate, of one band or of all."""
        return round(sum(self.bands[each].words * rates[each] / 100 for each in ([band] if band else Band)), 2)

    def record(self, rates: Rates) -> dict[str, object]:
        """Return the analysis as --json shows it."""
        bands = {
            band: asdict(count) | {"weighted_words": self.weighted(rates, band)} for band, count in self.bands.items()
        }
        named = {"file": self.name, "target_language": self.language} if self.language else {"file": self.name}
        return {**named, **asdict(self.total), "weighted_words": self.weighted(rates), "bands": bands}

    def table(self, rates: Rates) -> list[tuple[object, ...]]:
        """Return the rows that stand under TABLE_HEADER."""
        lines = [(band.label, count, rates[band], band) for band, count in self.bands.items()]
        return [
            (label, count.segments, count.words, count.characters, rate, self.weighted(rates, band))
            for label, count, rate, band in [*lines, (Message("projects.total"), self.total, "", None)]
        ]


TABLE_HEADER = ("Band", "Segments", "Words", "Characters", "Rate %", "Weighted words")


def analyse_files(
    paths: Sequence[Path],
    source_language: str | None,
    target_language: str | None,
    memories: Sequence[str] = (),
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    rules: Rules | None = None,
) -> list[Analysis]:
    """Analyse files with no project. `memories` are files or names. Files of the same languages are one job."""
    jobs: defaultdict[tuple[str, str], list[tuple[str, list[AnalysedSegment]]]] = defaultdict(list)
    namesakes = Counter(path.name for path in set(paths))
    for path in dict.fromkeys(paths):
        original = read_file(path, target_language)
        with naming(path):
            languages = job_languages(original, source_language, target_language, notify)
        if original.skipped:
            notify(Message("projects.skipped", parts=list(original.skipped)).about(path))
        segments = segments_of(original, languages[0], rules)
        sources = [AnalysedSegment(row.source, row.unit.key, row.unit.status is Status.LOCKED) for row in segments]
        # The client sees the name, and has no business with the folders unless they tell two files apart.
        jobs[languages].append((path.name if namesakes[path.name] == 1 else str(path), sources))
    analyses = []
    for languages, documents in jobs.items():
        with references(memories, (), languages, progress, notify) as (opened, _):
            analyses += analyse(documents, languages[0], opened, progress)
    return analyses


def analyse_project(library: Library, project: Project, progress: Progress = no_progress) -> list[Analysis]:
    """Analyse a project against its memories as they are now, so with what has been confirmed in it."""

    documents = []
    for document in list_documents(library, project.id):
        segments = rows(library, segment_ids(library, project.id, Filter(document.id)))
        documents.append(
            (document.name, [AnalysedSegment(row.source, row.key, row.status is Status.LOCKED) for row in segments])
        )
    return analyse(documents, project.job.source_language, open_memories(library, project), progress)


def analyse(
    documents: Sequence[tuple[str, Sequence[AnalysedSegment]]],
    language: str,
    memories: "Memories | SeveralMemories | None" = None,
    progress: Progress = no_progress,
) -> list[Analysis]:
    """Return an analysis of each document. Repetitions and internal fuzzies count across them, in this order."""
    from dragoman.projects.reports.banding import bands_of

    remaining = iter(bands_of([sources for _, sources in documents], language, memories, progress))
    return [Analysis(name, _counted(zip(sources, remaining, strict=False))) for name, sources in documents]


def combined(analyses: Sequence[Analysis]) -> Analysis:
    bands = {band: sum((each.bands[band] for each in analyses), Count()) for band in Band}
    languages = {each.language for each in analyses} or {""}
    if len(languages) > 1:
        return Analysis(Message("languages.all"), bands)
    return Analysis(Message("projects.all-files"), bands, languages.pop())


def with_language_totals(analyses: Sequence[Analysis]) -> list[Analysis]:
    """Return the analyses of files. If they are of several languages, the total of each stands before its files."""
    groups = _by_language(analyses)
    if len(groups) < 2:
        return list(analyses)
    return [each for group in groups for each in ([combined(group), *group] if len(group) > 1 else group)]


def quote_lines(analyses: Sequence[Analysis], rates: Rates, price: Price) -> list[Message]:
    """Return what the job costs and then, if it has several languages, what each of them does."""
    totals = list(map(combined, _by_language(analyses))) or [combined(analyses)]
    whole = price.quote(*(each.weighted(rates) for each in totals))
    parts = totals if len(totals) > 1 else []
    return [whole, *(price.quote(each.weighted(rates)).about(language_name(each.language)) for each in parts)]


def save_analysis(
    analyses: Sequence[Analysis], rates: Rates, path: Path, *, price: Price | None = None, replace: bool = False
) -> None:
    """Save a workbook of one sheet: all files together, if there are several, and then each language and file."""
    shown = [combined(analyses), *with_language_totals(analyses)] if len(analyses) > 1 else analyses
    tables = [ReportTable(analysis.title, TABLE_HEADER, analysis.table(rates), has_total=True) for analysis in shown]
    quote = ["Quote", *quote_lines(analyses, rates, price)] if price else []
    save_workbook("Analysis", tables, path, quote, replace=replace)


def _by_language(analyses: Sequence[Analysis]) -> list[list[Analysis]]:
    return [list(group) for _, group in groupby(analyses, lambda each: each.language)]


def _counted(banded: Iterable[tuple[AnalysedSegment, Band]]) -> dict[Band, Count]:
    texts: dict[Band, list[Text]] = {band: [] for band in Band}
    for source, band in banded:
        texts[band].append(source.text)
    return {
        band: Count(len(found), sum(map(count_words, found)), sum(map(count_characters, found)))
        for band, found in texts.items()
    }
