"""The contract that every format fulfils."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from dragoman.formats.leaving_out import Omission
from dragoman.formats.places import UnitPlace
from dragoman.formats.units import Translation, Unit
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

# What a reader decided from the wording, such as "this is code". A result is read back with its original's guesses.
Guesses = dict[str, Any]


class SeveralLanguagesError(DragomanError):
    """The file has work for several target languages, and one must be chosen."""

    def __init__(self, code: str, /, choices: Sequence[str] = (), **values: object) -> None:
        super().__init__(code, choices=list(choices), **values)
        self.choices = choices


class UnfitError(DragomanError):
    """Raised by a slot's `write`, before it changes anything, for a translation that would break the file.

    The unit then stays as it was, and its translation is reported as an error that the translator must mend.
    """


class Fault(NamedTuple):
    """What is wrong with a translation in its place in the file. It becomes a finding of the check `file`."""

    address: str  # of the unit
    code: str  # stays the same when the message is reworded: "too-long", "line-too-long"
    message: Message  # a sentence without its full stop, as the translator sees it beside the segment
    is_error: bool = True


def by_labels(text: Text) -> object:
    """Return what is compared of a text by default: its words, and each tag's kind, label and place."""
    return text.plain, [(tag.kind, tag.label, tag.offset) for tag in text.tags]


@dataclass(frozen=True, slots=True)
class Slot:
    """A unit, and the place in the open document that it came from."""

    unit: Unit
    # Gets well-nested tags of the unit's own. Divisible pairs and breaks may come any number of times. Any other tag
    # comes exactly once, or at most once in a bilingual format.
    write: Callable[[Translation], None]
    # How a text with this unit's tags would look in the document, whatever numbers the tags have. Export compares
    # this for what it meant to write and what it reads back.
    appearance: Callable[[Text], object] = by_labels


class Skipped:
    """The parts of a file that are not offered for translation, and that a user may miss."""

    def __init__(self) -> None:
        self._named: list[Message] = []
        self._counts: Counter[str] = Counter()

    def add(self, *things: Message) -> None:
        """Note things by name, such as "the front matter"."""
        self._named += things

    def count(self, code: str, number: int = 1) -> None:
        """Add to the count of a kind of thing. The code's template is given the total as `count`."""
        self._counts[code] += number

    def __iter__(self) -> Iterator[Message]:
        yield from self._named
        yield from (Message(code, count=number) for code, number in self._counts.items() if number)


class Document(ABC):
    """A file opened for reading and writing. It raises DragomanError with the cause; callers add the file's name."""

    bilingual = False  # it keeps the source, and holds the target beside it
    holds_comments = False  # a translation's comments are written into the file
    states_lengths = False  # its units' limits are the client's own, so a longer translation is an error
    source_language: str | None = None
    target_language: str | None = None
    linked_anchors: Collection[str] = ()  # that the job's other files link to in this one
    omissions: Collection[Omission] = ()  # only a spreadsheet needs them, as its cells may share one text

    def __init__(self, data: bytes) -> None:
        self.skipped = Skipped()
        # What writing and saving found wrong with translations that were written all the same.
        self.faults: list[Fault] = []
        self.guesses: Guesses = {}
        # A spreadsheet's columns with text, each as its first such cell, which may be the place of no unit.
        self.other_cells: list[UnitPlace] = []

    @abstractmethod
    def slots(self, target_language: str | None) -> Iterator[Slot]:
        """Yield the file's units in reading order. It is called once, and no slot is written before it ends.

        The target language matters where it decides which units there are, as with plural forms.
        """

    @abstractmethod
    def save(self, source_language: str, target_language: str) -> bytes:
        """Return the file with the written translations, its language and direction set, and all else as it was."""


@dataclass(frozen=True)
class Format:
    """A row of the table of formats. Another package adds one as an entry point of the group `dragoman.formats`."""

    name: str
    extensions: tuple[str, ...]  # lower case, with the dot
    # A subclass of Document. The built-in rows give a function that imports theirs, so that start-up loads none.
    open: Callable[[bytes], Document]
    recognises: Callable[[bytes], bool] | None = None  # from the content, which outranks the extension
    delivered_as: str | None = None  # the result's extension, where it is not the original's
