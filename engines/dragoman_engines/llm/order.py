"""Keeping the document's order where a segment's context is a translation that is still to be made."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace

from dragoman_engines.contract import Answer, Request, SentencePair


def in_order(requests: Sequence[Request], translate: Callable[[list[Request]], Generator[Answer]]) -> Generator[Answer]:
    """Translate in waves, so that a context pair without a target gets the draft of its source's latest request."""
    latest: dict[str, int] = {}
    awaited: list[dict[str, int]] = []
    depths: list[int] = []
    waves: dict[int, list[int]] = {}
    for index, request in enumerate(requests):
        awaited.append(
            {source: latest[source] for source, target in request.context if not target and source in latest}
        )
        depths.append(1 + max((depths[earlier] for earlier in awaited[-1].values()), default=0))
        waves.setdefault(depths[-1], []).append(index)
        latest[request.source] = index
    drafts: dict[int, str] = {}

    def with_context(index: int) -> Request:
        known = {source: drafts[earlier] for source, earlier in awaited[index].items()}
        context = (SentencePair(source, target or known.get(source, "")) for source, target in requests[index].context)
        return replace(requests[index], context=tuple(context))

    for wave in waves.values():
        with closing(translate([with_context(index) for index in wave])) as answers:
            for position, candidates in answers:
                drafts[wave[position]] = candidates[0].text
                yield wave[position], candidates
