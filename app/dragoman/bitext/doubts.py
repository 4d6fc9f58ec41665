"""Why a pair should not be trusted until a person has looked at it."""

from collections.abc import Iterator, Sequence

from dragoman.bitext.documents import Sentence
from dragoman.bitext.pairing import Found
from dragoman.bitext.pairs import as_one
from dragoman.quality.comparison import Comparison, Side
from dragoman.quality.findings import Severity
from dragoman.quality.numbers import check_numbers
from dragoman.text.tagged import TagKind, Text
from dragoman.text.words import find_words

_LEAST_CHANCE = 0.95
_LEAST_LIKENESS = -0.3
_MOST_SURPRISE = 3.5
_MOST_WORDS_KEPT = 4  # a name may well stand untranslated


def is_convincing(found: Found) -> bool:
    return found.chance >= _LEAST_CHANCE and found.likeness >= _LEAST_LIKENESS


def doubts_of(
    found: Found, sources: Sequence[Sentence], targets: Sequence[Sentence], languages: tuple[str, str]
) -> Iterator[str]:
    source, target = (as_one([each.text for each in sentences]) for sentences in (sources, targets))
    if found.chance < _LEAST_CHANCE:
        yield "Could be paired another way"
    if found.likeness < _LEAST_LIKENESS:
        yield "The meanings seem to differ"
    if found.length_surprise > _MOST_SURPRISE:
        yield "The lengths differ"
    if found.is_moved:
        yield "Found elsewhere in the translation"
    if any(each.is_draft for each in targets):
        yield "A draft in its file"
    if (
        source.plain == target.plain
        and sum(word.text.islower() for word in find_words(source.plain)) > _MOST_WORDS_KEPT
    ):
        yield "Not translated"
    if _contents(source) != _contents(target):
        yield "The fields or pictures differ"
    # The translation may be of another version of the source.
    comparison = Comparison(Side(source, languages[0]).spread(), Side(target, languages[1]).spread())
    yield from (finding.message for finding in check_numbers(comparison) if finding.severity is Severity.ERROR)


def _contents(text: Text) -> int:
    return sum(tag.kind is TagKind.CONTENT for tag in text.tags)
