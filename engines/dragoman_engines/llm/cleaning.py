"""From what an LLM wrote to a translation, or to nothing: the next engine's draft is better than a remark."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import regex

from dragoman_engines.contract import Candidate, Request, Task, TaskRequest
from dragoman_engines.llm.prompts import JOINER
from dragoman_models.languages import base_language, language_name, same_language, unicode_scripts
from dragoman_models.unpacked import unpacked

_THINKING = regex.compile(r"^\s*<think>.*?(?:</think>|\Z)", regex.DOTALL)
_TRANSLATION = r"(?:translat|übersetz|tradu[cçzk]|vertal|перевод|tłumacz|翻译|译文|翻訳|번역)"
_REVISION = rf"(?:{_TRANSLATION}|correct|rewrit|revis|version|was wrong)"
_ASSENT = regex.compile(
    r"(?:sure|certainly|of course|okay)\b(?:.*\b(?:I can|I['’]ll|happy to|here).*(?:\n|$)|[.!]\n)\s*", regex.IGNORECASE
)
_REFUSAL = regex.compile(
    rf"""(?:(?:I(?:'m|’m|\ am)\ )?sorry|I\ (?:cannot|can['’]t|apologi[sz]e|am\ unable)|as\ an\ AI|es\ tut\ mir\ leid
    |(?:je\ suis\ )?désolé|lo\ siento|mi\ dispiace|desculpe|извините|抱歉|对不起|申し訳)
    .*(?:{_TRANSLATION}|assist|help|request|language\ model)""",
    regex.IGNORECASE | regex.VERBOSE,
)
_APOLOGY = regex.compile(
    rf"sorry|apolog|regret|unfortunate|can(?:not|['’]t)|unable|leid|désol|siento|{_TRANSLATION}", regex.I
)
_REMARK = regex.compile(
    rf"\s+(?:[(\[](?:note|literally|lit\.|{_TRANSLATION})[^()\[\]]*[)\]]?\.?|(?:Note|Explanation):.*)$", regex.I
)
_OWN_REMARK = regex.compile(r"[(\[（:：]")
_FAREWELL = regex.compile(r"(?<=[.!?。])\s+(?:let me know|(?:I )?hope (?:this|that) helps|feel free to).*$", regex.I)
_SENTENCE_END = regex.compile(r"[.!?]\s+\S|[。！？].")
_WRAPPERS = ('""', "“”", "„“", "«»", "``", "**", "''")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_PROSE_WORD = regex.compile(r"(?<!\S)\p{L}[\p{Ll}\p{Lo}\p{M}]*(?=[.,;:!?。]?(?!\S))")
_LOOP = regex.compile(r"(.{1,80}?)\1{3,}", regex.DOTALL)
_DOUBLING = regex.compile(r"(\S.{19,200}?)\s*\1", regex.DOTALL)
_OWN_DOUBLING = regex.compile(r"(\S.{3,200}?)\W*\1", regex.DOTALL | regex.IGNORECASE)
_LETTERS_TO_TELL_LANGUAGE = 20
_CLEARLY_LIKELIER = 0.35  # in log-probability a letter, more than close relatives such as Czech and Slovak differ by


def candidate(request: Request, prompt: str, reply: str, *, finished: bool, log_probability: float | None) -> Candidate:
    """Clean a reply. An unusable one gives an empty, unfinished candidate, which still shows its prompt."""
    text = "\n".join(_lines(request, reply)[: request.source.strip().count("\n") + 1])
    if not request.prefix:
        text = _unwrapped(request.source, text)
    if isinstance(request, TaskRequest) and request.task in (Task.EXPLAIN, Task.SPELL, Task.READ):
        return Candidate(text, log_probability, finished, prompt)  # no translation, so its caller judges it
    for afterword, excuse in ((_REMARK, _OWN_REMARK), (_FAREWELL, _SENTENCE_END)):
        if (found := afterword.search(text, pos=len(request.prefix))) and not excuse.search(request.source):
            text = text[: found.start()]
    if not finished or _is_unusable(request, prompt, text):
        return Candidate("", None, finished=False, prompt=prompt)
    return Candidate(text, log_probability, prompt=prompt)


def best_first(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the distinct candidates that have text, the likeliest first, or else the first empty one."""
    distinct: dict[str, Candidate] = {}
    for one in sorted((one for one in candidates if one.text), key=lambda one: -(one.log_probability or 0)):
        distinct.setdefault(one.text, one)
    return list(distinct.values() or candidates[:1])


def is_complete(request: Request, reply: str) -> bool:
    """Tell whether the reply has ended as many lines as the source has, so that whatever follows is commentary."""
    ended, newline, _ = reply.rpartition("\n")
    return bool(newline) and sum(map(bool, _lines(request, ended))) >= sum(map(bool, request.source.split("\n")))


def is_looping(source: str, reply: str) -> bool:
    longest = max((len(found[0]) for found in _LOOP.finditer(source)), default=0)
    return any(len(found[0]) > max(20, 3 * longest) for found in _LOOP.finditer(reply))


def _lines(request: Request, reply: str) -> list[str]:
    """Return the reply's lines from where the translation starts."""
    reply = _THINKING.sub("", reply)
    if JOINER not in request.source:
        reply = reply.replace(JOINER, "")
    if request.prefix:
        reply = request.prefix + (reply.lstrip(" ") if request.prefix[-1].isspace() else reply)
    else:
        reply = _without_preamble(request, reply.strip())
    lines = [
        line.rstrip() for line in reply.rstrip().split("\n") if "```" in request.source or not line.startswith("```")
    ]
    return lines if "\n\n" in request.source else list(filter(None, lines))


def _without_preamble(request: Request, reply: str) -> str:
    source, target = _name(request.source_language), _name(request.target_language)
    reply = regex.sub(rf"^{source}(?: \([^()]*\))?: *{regex.escape(request.source)}\s*", "", reply)
    label = rf"\W*(?:here\b[^\n:]{{0,30}}|in )?{target}(?: \([^()]*\)| text| version)?\W?\W?"
    topic = _REVISION if isinstance(request, TaskRequest) else _TRANSLATION
    announcement = rf"[^\n:：]{{0,100}}?{topic}[^\n:：]{{0,200}}"
    if found := regex.match(rf"(?:({label})|{announcement})[:：][* ]*(\n)?\s*", reply, regex.IGNORECASE):
        # A text that is itself about translation, or that has a colon, may rightly begin so.
        colons, own_colons = (len(regex.findall("[:：]", text)) for text in (reply, request.source))
        on_topic = regex.search(topic, request.source, regex.IGNORECASE) and not found[1] and not found[2]
        if colons > own_colons and not on_topic:
            return reply[found.end() :]
    assent = _ASSENT.match(reply)
    return reply[assent.end() :] if assent and "\n" not in request.source else reply


def _name(language: str) -> str:
    return regex.escape(language_name(base_language(language)))


def _unwrapped(source: str, text: str) -> str:
    """Remove the quotation marks or emphasis that the model put around it all."""
    while not regex.match(r"[\p{Quotation_Mark}*`]", source) and len(text) > 2 and text[0] + text[-1] in _WRAPPERS:
        if regex.search(r"\p{Quotation_Mark}\W?$", source):
            break
        text = text[1:-1].strip()
    return text


def _is_unusable(request: Request, prompt: str, text: str) -> bool:
    source, new = request.source, text[len(request.prefix) :]
    length, source_length = _length(text), _length(source)
    return (
        not text
        or not source_length / 2 - 7 < length < 2.5 * source_length + 25 + len(request.prefix)
        or "\ufffd" in new.replace("\ufffd", "", source.count("\ufffd"))
        or bool(_REFUSAL.match(text) and not _APOLOGY.search(source))
        or _has_label(request, text)
        or is_looping(source, new)
        or bool(_DOUBLING.search(text) and not _OWN_DOUBLING.search(source))
        or _echoes(request, prompt, text)
        or _is_in_another_language(request, text)
    )


def _length(text: str) -> float:
    """Measure a text roughly in the letters of an alphabet."""
    ideographs, syllables = regex.findall(r"\p{Han}", text), regex.findall(r"[\p{Hangul}\p{Hiragana}]", text)
    return len(text) + 2.5 * len(ideographs) + len(syllables)


def _has_label(request: Request, text: str) -> bool:
    """Tell whether a line goes on with the prompt's pattern."""
    label = regex.compile(
        rf"^(?:{_name(request.source_language)}|{_name(request.target_language)})\b.{{0,25}}:", regex.M
    )
    return bool(label.search(text)) and not label.search(request.source)


def _echoes(request: Request, prompt: str, text: str) -> bool:
    """Tell whether it gives back the source, the instructions, or the translation of something else in the prompt."""
    if any(text == pair.target for pair in request.examples):
        return False  # the client's own wording, which the caller weighs against the match's difference
    if any(text == pair.target and pair.source != request.source for pair in request.context):
        return True
    if same_language(request.source_language, request.target_language):
        return False
    words, known = _PROSE_WORD.findall(text), set(_WORD.findall(request.source))
    kept = _approved_words(request)
    lower_case = [word for word in words if word.islower()]
    if len(lower_case) >= 3 and sum(word in known and word not in kept for word in words) > 0.7 * len(words):
        return True
    shown = (*request.examples, *request.terms, *request.context)
    return (
        len(text) > 20
        and text in prompt
        and text not in request.source
        and text not in request.expected
        and all(text not in pair.target for pair in shown)
    )


def _approved_words(request: Request) -> set[str]:
    return set(_WORD.findall(" ".join([request.prefix, *(pair.target for pair in request.examples + request.terms)])))


def _is_in_another_language(request: Request, text: str) -> bool:
    """Judge the language by the words that the model chose itself, since names and code are always copied."""
    approved = _approved_words(request)
    copied = approved.union(_WORD.findall(request.source))
    own = " ".join(word for word in _WORD.findall(text) if word not in copied)
    letters = "".join(rf"\p{{Script_Extensions={name}}}" for name in unicode_scripts(request.target_language))
    if own and len(regex.findall(f"[{letters}]", text)) < len(regex.findall(rf"[^{letters}\P{{L}}]", own)):
        return True
    # A reply that rewords the source has few words of its own, but plenty in lower case.
    prose = [word for word in _PROSE_WORD.findall(text) if word.islower() and word not in approved]
    doubted = len(own) >= _LETTERS_TO_TELL_LANGUAGE or (len(prose) >= 4 and len(" ".join(prose)) > len(text) / 2)
    sample = own if len(own) >= _LETTERS_TO_TELL_LANGUAGE else " ".join(prose)
    return doubted and all(_reads_as_another(one, request.target_language) for one in (sample, text))


def _reads_as_another(text: str, language: str) -> bool:
    code = {"nb": "no", "fil": "tl"}.get(base := base_language(language), base)
    scores = dict(_identifier().rank(text))
    return code in scores and max(scores.values()) - scores[code] >= _CLEARLY_LIKELIER * len(text)


@cache
def _identifier() -> Any:
    import py3langid
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return unpacked("raw", py3langid, lambda: LanguageIdentifier.from_model_file(MODEL_FILE))
