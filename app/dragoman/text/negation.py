"""Whether one text is negated and its translation is not."""

from functools import cache

import regex

from dragoman_models.languages import base_language

# For each language: what plainly negates a sentence, and what else may translate that ("not able" is "unable").
_NEGATIONS = {
    "ar": (r"[وف]?(?:لا|لم|لن|ليس\w*)", r"\w*(?:ما|غير|عدم|دون|بلا|ألا|رفض|ممنوع|يحظر)"),
    "bg": (r"не|няма\w*|никога", r"н[еи]\w+|без\w*|забран\w+"),
    "cs": (r"ne|není|nejsou|nesmí\w*|nelze|nikdy|žádn\w+", r"n[ei]\w+|ani|bez\w*|zakáz\w+"),
    "da": (
        r"ikke|aldrig|ingen|intet",
        r"u\w{4,}|uden|hverken|ingen\w+|nej|forbud\w*|undgå\w*|mangl\w+|\w+løs\w?|\w+fri\w?",
    ),
    "de": (
        r"nicht(?!\s(?:nur|zuletzt))|kein(?:e[mnrs]?)?|nie|niemals",
        r"nicht\w*|kein\w+|niemand\w*|nirgend\w*|nein|ohne|weder|kaum|nur|erst|außer|statt|un(?!ter|ser)\w{3,}|\w+unabhängig\w*"
        r"|\w+(?:los|frei)(?:e[mnrs]?)?|(?:verbot|untersag|vermeid|verhinder|fehl|mangel|(?:ver)?weiger|scheiter)\w*",
    ),
    "el": (r"δεν?|μην?|ποτέ", r"όχι|χωρίς|ούτε|καν\w+|καμία|τίποτα|αδύνατ\w+|απαγορ\w+|αποφ\w+"),
    "en": (
        r"not(?!\s(?:only|just|least))|never|cannot|\w+n['’]t|no(?![.,:]|\s(?:\d|matter|doubt|\w+ than))",
        r"not?|non\w*|nothing|nobody|nowhere|n?either|nor|without|hardly|barely|only|few|little|yet|un(?!der)\w{3,}"
        r"|(?:in|im|ir|il)\w+(?:ble|ent|id|te|ct|al|ive|er)(?:ly)?|dis\w{4,}|\w+(?:less|free)|instead|rather|except|absen\w+"
        r"|(?:fail|lack|miss|refus|declin|den[yi]|avoid|prevent|prohibit|forbid|stop)\w*",
    ),
    "es": (
        r"no(?!\ss[oó]lo)|nunca|jamás",
        r"no|ni|sin|nad(?:a|ie)|ning\w+|tampoco|(?:i[mn]|des)\w{4,}|(?:prohib|evit|falt)\w+",
    ),
    "fi": (
        r"ei|eivät|en|et|emme|ette|älä|älkää",
        r"ei\w+|ett\w+|ell\w+|ilman|epä\w+|\w+(?:tt?[oö]m\w+|t[oö]n)|kiel\w+|vält\w+",
    ),
    "fr": (
        r"pas(?!\sseulement)|jamais|aucune?",
        r"ne?|non|ni|sans|rien|nul\w*|peu|hors|(?:i[mnrl]|dés)\w{4,}|(?:interdi|évit|empêch|manqu|refus|échou)\w*",
    ),
    "he": (r"[וש]?(?:לא|אין|אינ\w+)", r"\w*(?:לא|אין|אינ\w+|אל|בלי|בלתי|אי|אסור|אף|שום)"),
    "hu": (r"nem|ne|nincs\w*|soha", r"se\w*|nélkül\w*|tilos|kerül\w+|\w+t?[ae]?l[ae]n\w*"),
    "it": (
        r"non(?!\ssolo)|nessun\w?",
        r"non?|né|mai|senza|niente|nulla|nemmeno|(?:i[mn]|dis)\w{4,}|(?:viet|evit|manc)\w+",
    ),
    "ja": (r"\w*(?:ないで|(?<!なり|しれ|いけ)ません)\w*", r"\w*(?:な[いくかけし]|ません|ず|ぬ|[不無非未否禁])\w*"),
    "ko": (r"\w*(?:않|못하|못했)\w*", r"\w*(?:[않없못안말마불비미무]|아[니닌닙]|금지)\w*"),
    "nb": (
        r"ikke|aldri|ingen",
        r"u\w{4,}|uten|h?verken|ingen\w+|intet|nei|forbud\w*|unngå\w*|mangl\w+|\w+løs\w?|\w+fri\w?",
    ),
    "nl": (
        r"niet(?!\salleen)|geen|nooit",
        r"nie\w+|nergens|nee|noch|zonder|pas|on(?!der)\w{4,}|\w+(?:loos|loze|vrij)|ver(?:bod|mijd)\w*",
    ),
    "pl": (r"nie(?!\stylko)|nigdy", r"ni[ec]\w*|nikt|ani|bez\w*|brak\w*|żad\w+|(?:zabron|zakaz|unik)\w+"),
    "pt": (
        r"não(?!\s(?:só|apenas))|nunca|jamais",
        r"não|nem|sem|nada|ninguém|nenhum\w*|(?:i[mn]|des)\w{4,}|(?:proib|evit|falt)\w+",
    ),
    "ro": (
        r"nu(?!\s(?:numai|doar))|niciodată",
        r"nu?|fără|ni[cm]i\w*|(?:ne|i[mn])\w{4,}|(?:interzi|evit|lips|refuz)\w+",
    ),
    "ru": (
        r"не(?!\s(?:только|менее|более))|нет|нельзя|никогда",
        r"н[еи]\w*|бе[зс]\w*|(?:запре|отсутств|избег|отказ)\w+",
    ),
    "sv": (
        r"inte|aldrig|ingen|inget|inga|ej",
        r"o\w{4,}|utan|varken|icke|ingen\w+|nej|förbjud\w*|undvik\w*|sakna\w*|\w+(?:lös|fri)\w?",
    ),
    "uk": (r"не(?!\s(?:тільки|лише))|немає|ніколи", r"н[еі]\w*|без\w*|жодн\w+|(?:заборон|відсутн|уник)\w+"),
    "zh": (r"\w*(?:不[要得能可会會是]|[没沒]有|勿)\w*", r"\w*[不没沒未无無非别別勿否禁免拒缺]\w*"),
}


def differ_in_negation(one: str, other: str, languages: tuple[str, str]) -> bool:
    """Return whether one text is plainly negated, and nothing in the other could say so. False in unknown languages."""
    first, second = map(_patterns, languages)
    if not (first and second):
        return False
    return any(
        here[0].search(text) and not there[1].search(counterpart)
        for here, text, there, counterpart in ((first, one, second, other), (second, other, first, one))
    )


@cache
def _patterns(language: str) -> tuple[regex.Pattern[str], regex.Pattern[str]] | None:
    """Return the plain negations, and all that may negate."""
    base = base_language(language)
    if not (words := _NEGATIONS.get("nb" if base == "no" else base)):
        return None
    plain, anything = (regex.compile(rf"(?i)\b(?:{each})\b") for each in (words[0], "|".join(words)))
    return plain, anything
