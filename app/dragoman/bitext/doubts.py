"""Why a pair should not be trusted until a person has looked at it."""

from collections.abc import Iterator, Sequence

from dragoman.bitext.documents import Sentence
from dragoman.bitext.pairing import Pairing
from dragoman.bitext.pairs import as_one
from dragoman.quality.comparison import Comparison, Side
from dragoman.quality.findings import Severity
from dragoman.quality.numbers import check_numbers
from dragoman.text.negation import differ_in_negation
from dragoman.text.tagged import TagKind, Text
from dragoman.text.words import find_words
from dragoman_messages.message import Message, verbatim

_MOST_UNLIKE = 0.4  # below the documents' usual likeness
_MOST_SURPRISE = 3.5
_MOST_WORDS_KEPT = 4  # a name may well stand untranslated


def is_convincing(found: Pairing) -> bool:
    """Tell whether a pair is likely and alike in meaning, and so shows that the documents go together."""
    return found.is_likely and not _is_unlike(found)


def doubts_of(
    found: Pairing, sources: Sequence[Sentence], targets: Sequence[Sentence], languages: tuple[str, str]
) -> Iterator[Message]:
    source, target = (as_one([each.text for each in sentences]) for sentences in (sources, targets))
    if not found.is_likely or found.has_rival:
        yield Message("bitext.doubt-other-pairing")
    if _is_unlike(found):
        yield Message("bitext.doubt-meaning")
    if found.may_be_luck:
        yield Message("bitext.doubt-unchecked")
    if found.length_surprise > _MOST_SURPRISE:
        yield Message("bitext.doubt-length")
    if found.is_moved:
        yield Message("bitext.doubt-moved")
    if any(each.is_draft for each in targets):
        yield Message("bitext.doubt-draft")
    if (
        source.plain == target.plain
        and sum(word.text.islower() for word in find_words(source.plain)) > _MOST_WORDS_KEPT
    ):
        yield Message("bitext.doubt-untranslated")
    if _contents(source) != _contents(target):
        yield Message("bitext.doubt-fields")
    # The translation may be of another version of the source.
    if source.plain != target.plain and differ_in_negation(source.plain, target.plain, languages):
        yield Message("bitext.doubt-negation")
    comparison = Comparison(
        Side(source, languages[0]).with_tag_characters(), Side(target, languages[1]).with_tag_characters()
    )
    for finding in check_numbers(comparison):
        if finding.severity is Severity.ERROR or not finding.source_span or finding.code == "numbers.swapped":
            yield verbatim(finding.message)


def _is_unlike(found: Pairing) -> bool:
    return found.likeness < found.usual_likeness - _MOST_UNLIKE


def _contents(text: Text) -> int:
    return sum(tag.kind is TagKind.CONTENT for tag in text.tags)
