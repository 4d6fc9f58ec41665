"""Why a pair should not be trusted until a person has looked at it."""

from collections.abc import Iterator, Sequence

from dragoman.bitext.documents import Sentence
from dragoman.bitext.pairing import Found
from dragoman.bitext.pairs import as_one
from dragoman.quality.comparison import Comparison, Side
from dragoman.quality.findings import Severity
from dragoman.quality.numbers import check_numbers
from dragoman.text.negation import differ_in_negation
from dragoman.text.tagged import TagKind, Text
from dragoman.text.words import find_words

_MOST_UNLIKE = 0.4  # below the documents' usual likeness
_MOST_SURPRISE = 3.5
_MOST_WORDS_KEPT = 4  # a name may well stand untranslated


def is_convincing(found: Found) -> bool:
    return found.is_likely and not _is_unlike(found)


def doubts_of(
    found: Found, sources: Sequence[Sentence], targets: Sequence[Sentence], languages: tuple[str, str]
) -> Iterator[str]:
    source, target = (as_one([each.text for each in sentences]) for sentences in (sources, targets))
    if not found.is_likely or found.has_rival:
        yield "Could be paired another way"
    if _is_unlike(found):
        yield "The meanings seem to differ"
    if found.may_be_luck:
        yield "The meaning cannot be checked in this language"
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
    if source.plain != target.plain and differ_in_negation(source.plain, target.plain, languages):
        yield "Only one side is negated"
    comparison = Comparison(Side(source, languages[0]).spread(), Side(target, languages[1]).spread())
    for finding in check_numbers(comparison):
        if finding.severity is Severity.ERROR or not finding.source_span or finding.code == "numbers.swapped":
            yield finding.message


def _is_unlike(found: Found) -> bool:
    return found.likeness < found.usual_likeness - _MOST_UNLIKE


def _contents(text: Text) -> int:
    return sum(tag.kind is TagKind.CONTENT for tag in text.tags)
