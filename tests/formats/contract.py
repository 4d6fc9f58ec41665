"""Translating a whole file in process, with a function in place of an engine."""

from dragoman.formats.export import translated_bytes
from dragoman.formats.reading import read_bytes
from dragoman.formats.segments import cut, joined
from dragoman.formats.units import Origin, Status, Translation
from dragoman.text.tagged import Text

AWKWARD = [
    "<b>", "</w:t>", "a<b", "&amp;", "R&D", "]]>", "<!--", "-->", '"quoted"', "it's", "back\\slash", "*star*", "&P",
    "_x000D_", "[1](2)", "`", "#", "|", "{", "}", "100%", "<1/>", "😀", "👩\u200d👧", "שלום", "مرحبا", "日本語",
    "e\u0301", "Größe",
]  # fmt: skip
OPENINGS = ["=SUM(A1)", "+1", "- item", "# one", "1. one", "> one", "@one", "'one", "Word"]


def awkward(chance, text):
    """Words that are markup in some format, with the text's tags anywhere among them."""
    parts = [*text.tags, *(f" {word}" for word in chance.choices(AWKWARD, k=4 + len(text.plain) // 30))]
    chance.shuffle(parts)
    return Text.of([chance.choice(OPENINGS), *parts])


def is_open(unit):
    """Whether a draft may be written: a bilingual file's own translations and locks stay as they are."""
    return unit.status is not Status.LOCKED and (unit.target is None or unit.target.is_blank)


def drafts(original, change, language="en"):
    found = {}
    for unit in filter(is_open, original.units):
        segments = [(span, Translation(change(text), origin=Origin.NMT)) for span, text in cut(unit, language)]
        if translation := joined(unit, segments):
            found[unit.address] = translation
    return found


def exported(original, translations, source="en", target="de"):
    """The delivered file, opened again."""
    target = (original.bilingual and original.target_language) or target
    data = translated_bytes(original, translations, source, target)
    return read_bytes(original.name + (original.format.delivered_as or ""), data, target)


def translated(original, change, source="en", target="de"):
    return exported(original, drafts(original, change, source), source, target)
