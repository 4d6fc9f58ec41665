"""The finished segments of XLIFF, PO and other bilingual documents."""

from dragoman.formats.reading import file_data, read_bytes
from dragoman.formats.units import Status
from dragoman.formats.xliff.exchange import states_policy
from dragoman.library.policies import Policy, strictest
from dragoman.memory.entries import Context, row_of, with_policy
from dragoman.memory.readers.reading import Reading, Rows
from dragoman.text.pseudo_letters import pseudo_word
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message


def read(reading: Reading) -> Rows:
    original = read_bytes(reading.path.name, file_data(reading.path), reading.target_language)
    if not original.bilingual:
        raise DragomanError("memory.monolingual")
    source = original.source_language or reading.source_language
    target = original.target_language or reading.target_language
    if not source or not target:
        raise DragomanError("memory.target-unknown" if source else "memory.source-unknown")
    neighbours = ["", *(unit.source.plain for unit in original.units), ""]
    policy = next((each for each in Policy if states_policy(original.data, each)), Policy.SERVER)
    if reading.document_policy:
        policy = strictest([policy, reading.document_policy(unit.source.plain for unit in original.units)])
    drafts = trials = 0
    for at, unit in enumerate(original.units):
        if not unit.target or unit.target.is_blank or unit.source.is_blank:
            continue
        if pseudo_word(unit.source.plain, unit.target.plain):
            trials += 1
            continue
        if unit.status in (Status.NEW, Status.DRAFT) and not (unit.unstated or reading.drafts):
            drafts += 1
            continue
        context = Context(neighbours[at], neighbours[at + 2], unit.key)
        for _, _, pair in reading.pairs([source, target], source):
            yield pair, row_of(unit.source, unit.target, context, fields=with_policy((), policy), notes=unit.notes)
    if original.format.name == "SDLPPX":
        reading.tell(Message("memory.package-memories-unread"))
    if trials:
        reading.tell(Message("memory.pseudo-text-left-out", count=trials))
    if drafts:
        reading.tell(Message("memory.drafts-left-out", count=drafts))
