"""Internal fuzzy matches: how much a job's segments resemble those before them."""

from collections.abc import Sequence

from dragoman.memory.postings import Builder
from dragoman.memory.score import Coder, Wording, checksum, comparable, compare
from dragoman.text.tagged import Text
from dragoman_models.progress import Progress, no_progress


def internal_scores(
    sources: Sequence[Text], language: str, minimum: int = 50, progress: Progress = no_progress
) -> list[int]:
    """Each source's best score against the earlier ones, or 0 if none reaches the minimum."""
    distinct = list(dict.fromkeys(sources))
    if not distinct:
        return []
    coder = Coder(language)
    builder = Builder(coder)
    builder.add(range(len(distinct)), list(map(comparable, distinct)))
    postings = builder.build()
    wordings = [Wording(source, language) for source in distinct]
    scores: dict[Text, int] = {}
    for at, query in enumerate(wordings):
        if at % 500 == 0:
            progress("Comparing the segments", at, len(distinct))
        best = 0
        for bound, earlier in sorted(postings.near(coder.codes(query.plain), checksum(query.plain), minimum))[::-1]:
            if bound <= best:
                break
            if earlier < at:
                words, labels = compare(query, wordings[earlier])
                best = max(best, words - len(labels))
        scores[query.text] = best if best >= minimum else 0
    # Only a source's first occurrence is still there; the later ones repeat it.
    return [scores.pop(source, 100) for source in sources]
