"""How tags are stored beside their plain text. This is part of the library's format."""

import json

from dragoman.text.tagged import Tag, TagKind, Text


def pack_tags(text: Text) -> str:
    """Return an empty string for no tags, else a JSON list of [kind, number, label, offset]."""
    return json.dumps(text.tags, ensure_ascii=False, separators=(",", ":")) if text.tags else ""


def unpack_text(plain: str, tags: str) -> Text:
    if not tags:
        return Text(plain)
    return Text(plain, tuple(Tag(TagKind(kind), *rest) for kind, *rest in json.loads(tags)))
