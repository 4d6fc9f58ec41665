"""Finding which codes belong together, as tools let pairs overlap and reach beyond a segment."""

from collections import defaultdict
from itertools import groupby

from dragoman.formats.xliff.codes import CLOSE, OPEN, Code, Token


def find_partners(tokens: list[Token]) -> dict[Code, Code]:
    """Map each closing code to the one that opened it."""
    waiting: defaultdict[tuple[str, str, str], list[Code]] = defaultdict(list)
    closed: set[Code] = set()
    partners: dict[Code, Code] = {}
    for code in tokens:
        if isinstance(code, str) or code.edge not in (OPEN, CLOSE):
            continue
        # An end names its start by a shared rid, or by the start's id.
        rid = code.get("rid")
        names = [(code.family, "rid", rid)] if rid else []
        if code.edge is OPEN:
            for name in (*names, (code.family, "id", code.id)):
                waiting[name].append(code)
            continue
        for name in (*names, (code.family, "id", rid or code.id)):
            starts = waiting[name]
            while starts and starts[-1] in closed:
                starts.pop()
            if starts:
                partners[code] = starts.pop()
                closed.add(partners[code])
                break
    return partners


def untangled(tokens: list[Token], partners: dict[Code, Code]) -> list[Token]:
    """Reorder pairs that end at one point to end innermost first. memoQ ends bold italics in the order they began."""
    if len(partners) < 2:
        return tokens
    position = {token: at for at, token in enumerate(tokens) if isinstance(token, Code)}
    ordered: list[Token] = []
    for is_ending, run in groupby(tokens, lambda token: isinstance(token, Code) and token in partners):
        if is_ending:
            ordered += sorted((code for code in run if isinstance(code, Code)), key=lambda c: -position[partners[c]])
        else:
            ordered += run
    return ordered


def nested_pairs(tokens: list[Token], partners: dict[Code, Code]) -> dict[Code, Code]:
    """Return the partners, less those that overlap another pair. An element that holds its text stays a pair."""
    live = set(partners.values())
    stack: list[Code] = []
    pairs: dict[Code, Code] = {}
    for code in tokens:
        if isinstance(code, str):
            continue
        if code in live:
            stack.append(code)
        elif (start := partners.get(code)) in live and start:
            while stack[-1] not in live or (code.wraps and stack[-1] is not start):
                live.discard(stack.pop())
            if stack[-1] is start:
                pairs[code] = start
            live.remove(start)
    return pairs
