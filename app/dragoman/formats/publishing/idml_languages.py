"""InDesign's names for the languages that it can hyphenate and spell."""

from dragoman_models.languages import base_language, find_language, language_name, script_of, with_region

_NAMES = {
    "en-US": "English: USA", "en-GB": "English: UK", "en-CA": "English: Canadian", "en": "English: UK",
    "de-CH": "de_CH_2006", "de": "de_DE_2006", "fr-CA": "French: Canadian", "es": "Spanish: Castilian",
    "pt-BR": "Portuguese: Brazilian", "nl": "nl_NL_2005", "nb": "Norwegian: Bokmal", "no": "Norwegian: Bokmal",
    "nn": "Norwegian: Nynorsk", "zh-CN": "Simplified Chinese", "zh": "Traditional Chinese", "hi": "hi_IN",
    "bn": "bn_IN", "gu": "gu_IN", "kn": "kn_IN", "ml": "ml_IN", "mr": "mr_IN", "pa": "pa_IN", "ta": "ta_IN",
    "te": "te_IN",
}  # fmt: skip
_BY_ENGLISH_NAME = "ar bg ca cs da el et fi fr he hr hu it ja ko lt lv pl pt ro ru sk sl sv th tr uk"


def name_of(language: str) -> str:
    """Return InDesign's name for a language. One that it lacks is not proofed at all, rather than as the source."""
    base = base_language(language)
    usual = language_name(base) if base in _BY_ENGLISH_NAME.split() else "[No Language]"
    tag = "zh-CN" if script_of(language) == "Hans" else with_region(language)
    return f"$ID/{_NAMES.get(tag) or _NAMES.get(base, usual)}"


def language_of(name: str) -> str | None:
    name = name.removeprefix("$ID/")
    return next((tag for tag, known in _NAMES.items() if known == name), None) or find_language(name.partition(":")[0])
