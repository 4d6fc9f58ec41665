"""The terms that some texts suggest, with their translations where the texts have any."""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from dragoman.alignment.aligner import Aligner
from dragoman.formats.saving import saving
from dragoman.glossary.concepts import POLICY_FIELD
from dragoman.glossary.extraction.corpus import Corpus
from dragoman.glossary.extraction.ranking import RankedPhrase, ranked_phrases
from dragoman.glossary.extraction.translations import SearchEffort, TermExample, TermTranslation, translations_of
from dragoman.glossary.table_export import write_table
from dragoman.library.database import Library
from dragoman.library.policies import Policy, Provenance
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress

_EFFORT = SearchEffort((3, 3), 60)
_EXAMPLES, _TRANSLATIONS = 5, 3
_SPARE = 1.3  # more are aligned than are shown, as those without a settled translation fall back
_LEAST_SHARE = 0.1
_MANY_USES, _AGREEMENT = 10, 0.67


class TermCandidate(NamedTuple):
    term: str
    uses: int
    score: float
    translations: list[TermTranslation]  # the usual one first
    examples: list[TermExample]

    @property
    def translation(self) -> str:
        return self.translations[0].text if self.translations else ""

    @property
    def provenance(self) -> Provenance:
        """Where the term was taken from: the provenance of its first example."""
        return self.examples[0].segment.provenance


def find_candidates(
    corpus: Corpus,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    limit: int = 200,
    least_count: int = 2,
    is_known: Callable[[str], bool] = lambda term: False,
) -> list[TermCandidate]:
    """Return the terms that the texts suggest, the likeliest first. Texts with no translations need no model."""
    known: list[str] = []

    def is_new(phrase: RankedPhrase) -> bool:
        if is_old := is_known(phrase.text):
            known.append(phrase.text)
        return not is_old

    with Aligner(progress, notify) as aligner:
        if corpus.is_translated:
            aligner.start()
        new = filter(is_new, ranked_phrases(corpus, least_count, progress))
        phrases = list(islice(new, round(limit * (_SPARE if corpus.is_translated else 1))))
        if known:
            notify(Message("glossary.known-terms-left-out", count=len(known)))
        translations = translations_of(phrases, corpus, aligner, _EFFORT, progress)
    candidates = [
        _candidate(*each, corpus) for each in zip(phrases, translations, strict=True) if not _is_general(*each)
    ]
    return sorted(candidates, key=lambda candidate: -candidate.score)[:limit]


def _is_general(phrase: RankedPhrase, translations: list[TermTranslation]) -> bool:
    """Tell whether it is a single word whose few uses disagree on a translation, so that no entry would fit."""
    uses = sum(each.uses for each in translations)
    return phrase.words == 1 and 0 < uses < _MANY_USES and translations[0].uses <= _AGREEMENT * uses


def _candidate(phrase: RankedPhrase, translations: list[TermTranslation], corpus: Corpus) -> TermCandidate:
    translated = sum(bool(corpus.segments[place.segment].target) for place in phrase.places)
    shown = [each for each in translations if each.uses >= _LEAST_SHARE * translations[0].uses][:_TRANSLATIONS]
    # A term keeps its translation, and a general word changes it from one sentence to the next.
    steadiness = (1 + sum(each.uses for each in shown[:1])) / (1 + translated)
    examples = [
        example for at, each in enumerate(shown) for example in each.examples[: 1 if at else _EXAMPLES + 1 - len(shown)]
    ]
    places = sorted(phrase.places, key=lambda place: abs(len(corpus.segments[place.segment].source) - 80))
    others = (TermExample(corpus.segments[place.segment], place.span) for place in places[: 10 * _EXAMPLES])
    by_source: dict[str, TermExample] = {}
    for example in (*examples, *others):
        by_source.setdefault(example.segment.source, example)
    shown = [each._replace(examples=[]) for each in shown]
    score = phrase.score * steadiness**0.7
    return TermCandidate(phrase.text, phrase.uses, score, shown, list(by_source.values())[:_EXAMPLES])


def save_candidates(
    library: Library,
    candidates: Sequence[TermCandidate],
    languages: Sequence[str],
    path: Path,
    *,
    replace: bool = False,
) -> None:
    """Write candidates as a table that an import can read, with a column for each language."""
    rows = [[*languages, "Context", "Note"]]
    for each in candidates:
        others = ", ".join(other.text for other in each.translations[1:])
        used = f"Used {each.uses:,} times"
        note = f"{used}. Also translated as {others}" if others else used
        rows.append([*[each.term, each.translation][: len(languages)], each.examples[0].segment.source, note])
    if any(closed := [not each.provenance.allows(library, Policy.LOCAL) for each in candidates]):
        marks = [POLICY_FIELD, *(Policy.NO_MACHINE.value if is_closed else "" for is_closed in closed)]
        rows = [[*row, mark] for row, mark in zip(rows, marks, strict=True)]
    with saving(path, replace=replace) as file:
        write_table(file, path.suffix.lower(), rows)
