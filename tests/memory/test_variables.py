"""Matches whose tags stand for variables."""

import re

from dragoman.text.tagged import Tag, TagKind, Text
from tests.memory.helpers import remember


def tagged(text, order):
    """Each {name} as a tag, numbered by its place in `order`."""
    pieces = enumerate(re.split(r"(\{\w+\})", text))
    return Text.of(Tag(TagKind.CONTENT, order.index(it) + 1, it) if at % 2 else it for at, it in pieces)


def best(bench, source):
    (match,) = bench.memories().search(tagged(source, re.findall(r"\{\w+\}", source)), minimum=50)
    return match.score, "".join(part if isinstance(part, str) else part.label for part in match.target.parts())


def test_another_variable_costs_a_point_and_variables_keep_their_meaning_in_a_reworded_sentence(bench):
    order = ["{file}", "{user}"]
    texts = "We will now send {file} to {user} by mail", "Wir mailen {user} nun {file}"
    remember(bench.library, bench.id, *(tagged(text, order) for text in texts), "en", "de")
    assert best(bench, texts[0]) == (100, texts[1])
    assert best(bench, "We will now send {bill} to {user} by mail") == (99, "Wir mailen {user} nun {bill}")
    assert best(bench, "We will now send {user} the {file} by mail")[1] == texts[1]
