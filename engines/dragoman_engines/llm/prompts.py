"""What goes into a prompt: as little as will do, since reading it is most of an LLM's work on a CPU."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import regex

from dragoman_engines.contract import Request, SentencePair
from dragoman_engines.llm.styles import PromptStyle

# Breaks a control token's spelling and shows as nothing. Cleaning takes it out of a reply that copies it.
JOINER = "\u2060"

_MOST_EXAMPLES = 3
_WORDS_PER_NEW_WORD = 6  # what a further example may cost for each of the segment's words that only it translates
_MOST_TOKENS_BESIDE_SOURCE = 1024
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|\p{L}[\p{L}\p{M}]*")
_CONTROL_TOKEN = regex.compile(
    r"""<[|｜][^<>]{0,60}>|<[^<>]{0,60}[|｜]>|\[/?(?:INST|SYSTEM_PROMPT|TOOL_\w+)\]|<</?SYS>>
    |</?(?:s|bos|eos|pad|unk|think|tool_\w+|(?:start|end)_of_\w+)>""",
    regex.VERBOSE,
)


def write_prompt(request: Request, style: PromptStyle, count: Callable[[str], int], room: int) -> str:
    """Write the user's part of the prompt in at most `room` tokens. It is empty if not even the segment fits."""
    budget = min(room, count(request.source) + _MOST_TOKENS_BESIDE_SOURCE)
    context = tuple(pair for pair in request.context if pair.target)
    request = replace(request, examples=choose_examples(request.source, request.examples), context=context)
    prompts = (defused(style.render(version)) for version in _ever_shorter(request))
    return next((prompt for prompt in prompts if count(prompt) <= budget), "")


def choose_examples(source: str, examples: Sequence[SentencePair]) -> tuple[SentencePair, ...]:
    """Return the best match, and others only where they show the translation of words that it lacks."""
    chosen, others = list(examples[:1]), {pair: _words(pair.source) for pair in examples[1:]}
    unseen = set(_words(source)).difference(*(_words(pair.source) for pair in chosen))
    while others and len(chosen) < _MOST_EXAMPLES:
        worth = {
            pair: len(unseen.intersection(words)) * _WORDS_PER_NEW_WORD - len(words) for pair, words in others.items()
        }
        best = max(worth, key=worth.__getitem__)
        if worth[best] <= 0:
            break
        chosen.append(best)
        unseen.difference_update(others.pop(best))
    return tuple(chosen)


def defused(text: str) -> str:
    """Break whatever in the text a model or a server would read as one of the usual control tokens."""
    return _CONTROL_TOKEN.sub(lambda found: broken(found[0]), text)


def broken(spelling: str) -> str:
    """Put an invisible character into a control token's spelling."""
    return f"{spelling[0]}{JOINER}{spelling[1:]}"


def reply_limit(source_tokens: int) -> int:
    """Return the most tokens for a reply. It is generous, as some scripts take several times those of English."""
    return 5 * source_tokens + 32


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _ever_shorter(request: Request) -> Iterator[Request]:
    """Yield the request, and then versions without more and more of what matters least."""
    yield request
    while len(request.context) > 1:
        yield (request := replace(request, context=request.context[1:]))
    while len(request.examples) > 1:
        yield (request := replace(request, examples=request.examples[:-1]))
    yield (request := replace(request, context=()))
    while len(request.brief) > 400:
        yield (request := replace(request, brief=request.brief[: len(request.brief) // 2]))
    yield (request := replace(request, examples=()))
    while request.terms or request.forbidden:
        terms, forbidden = request.terms, request.forbidden
        yield (request := replace(request, terms=terms[: len(terms) // 2], forbidden=forbidden[: len(forbidden) // 2]))
    yield replace(request, brief="")
