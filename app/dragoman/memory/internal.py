"""Internal fuzzy matches: how much a job's segments resemble those before them."""

from collections import defaultdict
from collections.abc import Sequence

from dragoman.memory.postings import Builder
from dragoman.memory.score import Coder, Wording, checksum, score_of
from dragoman.text.tagged import Text
from dragoman_models.progress import Progress, no_progress


def internal_scores(
    sources: Sequence[Text], language: str, minimum: int = 50, progress: Progress = no_progress
) -> list[int]:
    """Each source's best score against the earlier ones, or 0 if none reaches the minimum."""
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
    scores: dict[Text, int] = {}
    for at, query in enumerate(wordings):
        if at % 500 == 0:
            progress("Comparing the segments", at, len(wordings))
        twins = with_same_values[*query.folded, *query.values()]
        best = max((score_of(query, twin) for twin in twins), default=0)
        twins.append(query)
        found = postings.near(coder.codes(query.plain), checksum(query.plain), minimum)
        bounds, earlier = found[:, found[1] < at]
        for place in (-bounds).argsort():
            if bounds[place] <= best:
                break
            best = max(best, score_of(query, wordings[earlier[place]]))
        scores[query.text] = best if best >= minimum else 0
    # Only a source's first occurrence is still there; the later ones repeat it.
    return [scores.pop(source, 100) for source in sources]
