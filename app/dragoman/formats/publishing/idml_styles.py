"""What an InDesign file keeps outside its stories: protecting styles, generated wording and the names of languages."""

import re
from collections.abc import Collection, Iterator
from urllib.parse import unquote

from dragoman.formats.elements import TextHolder
from dragoman.formats.runs.paragraphs import Value, split_at_codes
from dragoman.formats.runs.passages import Piece
from dragoman.formats.runs.protected import Protection, protection_of
from dragoman.text.markup import Element
from dragoman_models.languages import base_language, find_language, language_name, script_of, with_region

# The attributes by which a story or a style uses what is defined elsewhere.
USES = ("AppliedParagraphStyle", "AssociatedTextVariable", "AppliedFormat")

_CODE = re.compile(r"(?P<number>\^[#1-9H])|\^.")
# InDesign's names for the languages that it can hyphenate and spell.
_LANGUAGES = {
    "en-US": "English: USA", "en-GB": "English: UK", "en-CA": "English: Canadian", "en": "English: UK",
    "de-CH": "de_CH_2006", "de": "de_DE_2006", "fr-CA": "French: Canadian", "es": "Spanish: Castilian",
    "pt-BR": "Portuguese: Brazilian", "nl": "nl_NL_2005", "nb": "Norwegian: Bokmal", "no": "Norwegian: Bokmal",
    "nn": "Norwegian: Nynorsk", "zh-CN": "Simplified Chinese", "zh": "Traditional Chinese", "hi": "hi_IN",
    "bn": "bn_IN", "gu": "gu_IN", "kn": "kn_IN", "ml": "ml_IN", "mr": "mr_IN", "pa": "pa_IN", "ta": "ta_IN",
    "te": "te_IN",
}  # fmt: skip
_BY_ENGLISH_NAME = "ar bg ca cs da el et fi fr he hr hu it ja ko lt lv pl pt ro ru sk sl sv th tr uk"


class StyleSheet:
    def __init__(self, root: Element | None) -> None:
        styles = () if root is None else root.iter("ParagraphStyle", "CharacterStyle")
        self._by_id = {style.get("Self", ""): style for style in styles}
        self._protections: dict[str, Protection] = {}

    def protection(self, style_id: str) -> Protection:
        if style_id not in self._protections:
            ids = self.ancestry(style_id)
            names = [self._by_id[each].get("Name", "") for each in ids if each in self._by_id]
            self._protections[style_id] = protection_of([*map(unquote, ids), *names])
        return self._protections[style_id]

    def ancestry(self, style_id: str) -> list[str]:
        """Return the style's id, and those of the styles that it is based on."""
        ids = [style_id]
        while ids[-1] in self._by_id and (parent := self._by_id[ids[-1]].findtext("Properties/BasedOn", "")) not in ids:
            ids.append(parent)
        return ids


class GeneratedText(Value):
    """Wording with InDesign's codes in it, such as "Step ^#.^t"."""

    def _read(self, text: str) -> list[Piece]:
        return split_at_codes(text.replace("^^", "\0"), _CODE, lambda words: words.replace("\0", "^"))

    def _escaped(self, text: str, before: str) -> str:
        return text.replace("^", "^^")


def generated_wording(root: Element, used: Collection[str]) -> Iterator[TextHolder]:
    """Yield the list labels, variables, cross-reference words, index topics and markers of the design map or styles."""
    for element in root.iter("ParagraphStyle", "TextVariable", "CrossReferenceFormat", "Topic", "Section"):
        if element.tag in ("Topic", "Section"):
            yield element, "Name" if element.tag == "Topic" else "Marker"
        elif element.get("Self") in used:
            yield from ((element, name) for name in ["NumberingExpression"] if name in element.attrib)
            yield from ((contents, None) for contents in element.iterfind("*/Properties/Contents"))
            names = ("TextBefore", "TextAfter", "CustomText")
            yield from ((child, name) for child in element for name in names if name in child.attrib)


def name_of(language: str) -> str:
    """Return InDesign's name for a language. One that it lacks is not proofed at all, rather than as the source."""
    base = base_language(language)
    usual = language_name(base) if base in _BY_ENGLISH_NAME.split() else "[No Language]"
    tag = "zh-CN" if script_of(language) == "Hans" else with_region(language)
    return f"$ID/{_LANGUAGES.get(tag) or _LANGUAGES.get(base, usual)}"


def language_of(name: str) -> str | None:
    name = name.removeprefix("$ID/")
    return next((tag for tag, known in _LANGUAGES.items() if known == name), None) or find_language(
        name.partition(":")[0]
    )
