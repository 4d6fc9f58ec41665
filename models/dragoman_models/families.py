"""What sets the families of NMT models apart. No other module asks which family a model is of."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

# Every family spells these alike.
END, UNKNOWN = "</s>", "<unk>"


class Opening(Enum):
    """What the encoder reads before the text, if the model has tokens for languages."""

    NOTHING = auto()
    SOURCE_TOKEN = auto()
    TARGET_TOKEN = auto()
    TARGET_AS_TEXT = auto()  # it is split into pieces with the text


@dataclass(frozen=True)
class Family:
    """The defaults are those of a plain Transformer for one pair of languages."""

    # Models made for the pair, even two of them through English, beat those that are spread over a hundred languages.
    rank: int = 0
    licence: str = ""  # where it holds for every model of the family

    language_token: re.Pattern[str] | None = None  # by which its vocabulary is known; the group is the language
    tasks: Mapping[str, str] = field(default_factory=dict)  # the words that ask for each language, in place of tokens
    sources: tuple[str, ...] = ()
    is_many_to_many: bool = False  # it reads every language that it has a token for
    opening: Opening = Opening.NOTHING
    forces_target_token: bool = False  # the output must be made to begin with it
    ends_source: bool = True  # with END
    fillers: str = ""  # how the tokens begin that pad its vocabulary, and stand for no text

    length_penalty: float = 1.0
    has_relative_positions: bool = False  # which CTranslate2 gets wrong when it reads a prefix in one pass
    overflows_float16: bool = False


FAMILIES = {
    "madlad": Family(
        rank=1,
        language_token=re.compile(r"<2([a-z]{2,3}(?:_\w+)?)>"),
        is_many_to_many=True,
        opening=Opening.TARGET_AS_TEXT,
        fillers="<extra_id_",
        has_relative_positions=True,
        overflows_float16=True,
    ),
    "m2m100": Family(
        rank=3,
        language_token=re.compile(r"__([a-z]{2,3})__"),
        is_many_to_many=True,
        opening=Opening.SOURCE_TOKEN,
        forces_target_token=True,
        fillers="madeupword",
    ),
    "nllb": Family(
        rank=2,
        licence="CC-BY-NC-4.0",
        language_token=re.compile(r"([a-z]{3}_[A-Z][a-z]{3})"),
        is_many_to_many=True,
        opening=Opening.SOURCE_TOKEN,
        forces_target_token=True,
        fillers="madeupword",
    ),
    "marian": Family(language_token=re.compile(r">>(\w+)<<"), opening=Opening.TARGET_TOKEN),
    "quickmt": Family(fillers="averyunlikelytoken"),
    # Its models either add the end themselves or were trained without it.
    "argos": Family(forces_target_token=True, ends_source=False),
    "t5": Family(
        rank=4,
        tasks={
            "de": "translate English to German:",
            "fr": "translate English to French:",
            "ro": "translate English to Romanian:",
        },
        sources=("en",),
        opening=Opening.TARGET_AS_TEXT,
        fillers="<extra_id_",
        # Its beams that end early win too easily, and what they leave out is the worst fault that a draft can have.
        length_penalty=1.5,
        has_relative_positions=True,
        overflows_float16=True,
    ),
}


def family_of(name: str) -> Family:
    return FAMILIES.get(name, Family())


def unmarked_family(vocabulary: list[str], *, is_argos: bool) -> str:
    """Return the family of a model whose vocabulary has no tokens for languages."""
    if "<extra_id_0>" in vocabulary:
        return "t5"
    if is_argos:
        return "argos"
    return "quickmt" if "<blank>" in vocabulary else "marian"
