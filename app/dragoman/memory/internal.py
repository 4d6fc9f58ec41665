"""Internal fuzzy matches: how much a job's segments resemble those before them."""

from collections import defaultdict
from collections.abc import Sequence

from dragoman.memory.postings import Builder
from dragoman.memory.score import Coder, Wording, checksum, score_of
from dragoman.text.tagged import Text
from dragoman_models.progress import Progress, no_progress

_NEIGHBOURS = 3


def internal_matches(
    sources: Sequence[Text], language: str, minimum: int, progress: Progress = no_progress
) -> list[bool]:
    """For each source, whether an earlier one scores the minimum against it."""
    wordings = [Wording(source, language) for source in dict.fromkeys(sources)]
    if not wordings:
        return []
    # A table's thousands of cells differ only in their values. The first of them stands for them all.
    firsts = list({wording.shape(): at for at, wording in reversed(list(enumerate(wordings)))}.values())
    coder = Coder(language)
    builder = Builder(coder)
    builder.add(firsts, [wordings[at].plain for at in firsts])
    postings = builder.build()
    with_same_values: defaultdict[tuple[str, ...], list[Wording]] = defaultdict(list)
    matched: dict[Text, bool] = {}
    for at, query in enumerate(wordings):
        if at % 500 == 0:
            progress("Comparing the segments", at, len(wordings))
        twins = with_same_values[*query.folded, *query.values()]
        # In a catalogue all resemble each other, and the neighbours save searching through them all.
        likely = [*wordings[max(0, at - _NEIGHBOURS) : at], *twins]
        twins.append(query)
        is_matched = any(score_of(query, other) >= minimum for other in likely)
        if not is_matched:
            bounds, places = postings.near(coder.codes(query.plain), checksum(query.plain), minimum)
            earlier = places[places < at][(-bounds[places < at]).argsort()]
            is_matched = any(score_of(query, wordings[place]) >= minimum for place in earlier)
        matched[query.text] = is_matched
    # Only a source's first occurrence is still there; the later ones repeat it.
    return [matched.pop(source, True) for source in sources]
