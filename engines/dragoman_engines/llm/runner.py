"""A local LLM, inside the worker process."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from dragoman_engines.contract import Answer, Candidate, Request, Task, TaskRequest
from dragoman_engines.llm import llama
from dragoman_engines.llm.batching import Batcher
from dragoman_engines.llm.cleaning import best_first, candidate
from dragoman_engines.llm.decoding import ForcedReply, Reply
from dragoman_engines.llm.loading import MemoryPlan, gpu_layers
from dragoman_engines.llm.prompts import broken, defused, reply_limit, write_prompt
from dragoman_engines.llm.steering import TokenSteering
from dragoman_engines.llm.styles import USER, choose_style, frame_from
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify
from dragoman_models import hardware
from dragoman_models.installed import InstalledModel

_SORTED_TOGETHER = 256  # so that drafts still arrive roughly from the top of the document down
_RECURRENT_SEQUENCES = 8  # each has a state of its own, of tens of megabytes


class LlmRunner:
    def __init__(self, installed: InstalledModel, plan: MemoryPlan, notify: Notify) -> None:
        layers = int(_layers_that_fit(installed, plan, notify) * plan.gpu_share) if plan.gpu_share else 0
        self._model = model = llama.LlamaModel(installed.gguf, layers)
        sequences = min(plan.sequences, _RECURRENT_SEQUENCES) if model.is_recurrent else plan.sequences
        context = llama.LlamaContext(model, plan.capacity, sequences, hardware.cores(), on_gpu=layers > 0)
        self._batcher = Batcher(context)
        self._room = min(plan.capacity - llama.MOST_ROWS, model.dimension("context_length") or plan.capacity)
        own_frame = frame_from(model.chat_template, model.text([model.bos]), model.text([model.eos]))
        name = f"{installed.gguf.stem} {model.setting('general.name')}"
        self._style = choose_style(installed.family, name, chats=bool(own_frame))
        self._frame = USER if self._style.base else self._style.frame or own_frame or USER
        self._device = "gpu" if layers else "cpu"

    def device(self) -> str:
        return self._device

    def tasks(self) -> frozenset[Task]:
        return self._style.known_tasks | {Task.READ}

    def translate(self, requests: Sequence[Request]) -> Iterator[list[Answer] | None]:
        answers: list[Answer] = []
        asked: dict[Reply, tuple[int, str]] = {}
        found: dict[int, list[Candidate]] = {}

        def replies() -> Iterator[Reply]:
            for index in _batch_order(requests):
                prompt, started = self._start(requests[index])
                asked.update(dict.fromkeys(started, (index, prompt)))
                if not started:
                    answers.append((index, [Candidate("", finished=False)]))
                yield from started

        with closing(self._batcher.run(replies())) as steps:
            for ended in steps:
                for reply in ended:
                    index, prompt = asked.pop(reply)
                    request, likelihood = requests[index], reply.log_probability
                    one = candidate(request, prompt, reply.text, finished=reply.finished, log_probability=likelihood)
                    found.setdefault(index, []).append(one)
                    if len(found[index]) == request.candidates:
                        answers.append((index, best_first(found.pop(index))))
                # An empty list is sent too, as a sign that the process has not hung.
                yield answers.copy()
                answers.clear()
        yield answers or None

    def _start(self, request: Request) -> tuple[str, list[Reply]]:
        """Return the prompt, and a reply for each candidate. A segment too long for the model gets no replies."""
        model = self._model
        if isinstance(request, TaskRequest) and request.task is Task.READ:
            before, given = (self._as_text(defused(text)) for text in (f"\n{request.source}", request.expected))
            return before, [ForcedReply(model, request, self._tokens(before), model.tokens(given))]
        length = len(model.tokens(request.source))
        room = self._room - len(model.tokens(self._frame + request.prefix)) - 2 * length - 32
        user = write_prompt(request, self._style, lambda text: len(model.tokens(text)), room)
        if not user or not request.source.strip():
            return "", []
        # A small model cannot open with a remark if its reply is begun for it.
        lead = user.rpartition("\n")[2] if self._style.leads and isinstance(request, TaskRequest) else ""
        gap = " " if self._style.base or lead else ""
        opening = self._frame.replace(USER, self._as_text(user)) + lead
        prompt = opening + self._as_text(defused(gap + request.prefix).rstrip())
        tokens = self._tokens(prompt)
        expected = self._tokens(opening + gap + defused(request.expected))[len(tokens) :] if request.expected else []
        limit = min(reply_limit(length), self._room - len(tokens))
        replies = [Reply(model, request, tokens, expected, limit, seed) for seed in range(request.candidates)]
        if self._style.steer and not isinstance(request, TaskRequest):
            for reply in replies:
                reply.steering = TokenSteering(model, request)
        return prompt, replies

    def _tokens(self, prompt: str) -> list[int]:
        tokens = self._model.tokens(prompt)
        return [self._model.bos, *tokens] if self._model.adds_bos and tokens[0] != self._model.bos else tokens

    def _as_text(self, text: str) -> str:
        """Break this model's own control tokens in the text, however they are spelt."""
        spellings = {self._model.text([token]) for token in self._model.tokens(text) if self._model.is_control(token)}
        for spelling in filter(None, spellings):
            text = text.replace(spelling, broken(spelling))
        return text


def _batch_order(requests: Sequence[Request]) -> list[int]:
    """Order the requests: those that begin alike together, and long ones first so that a batch ends evenly."""

    def place(index: int) -> tuple[int, int, str]:
        request = requests[index]
        opening = request.examples[0].source if request.examples else request.source
        return index // _SORTED_TOGETHER, -len(opening), opening

    return sorted(range(len(requests)), key=place)


def _layers_that_fit(installed: InstalledModel, plan: MemoryPlan, notify: Notify) -> int:
    gpus = hardware.gpus()
    if not llama.can_use_gpu():
        if gpus or hardware.metal_memory():
            notify(Message("engines.llm-on-cpu", card=gpus[0].name if gpus else "GPU"))
        return 0
    with closing(llama.LlamaModel(installed.gguf, weights=False)) as model:
        layers, heads = model.dimension("block_count"), model.dimension("attention.head_count")
        head = model.dimension("attention.key_length") or model.dimension("embedding_length") // max(heads, 1)
        # Keys and values, of two bytes each.
        cache = 4 * plan.capacity * layers * head * (model.dimension("attention.head_count_kv") or heads)
    fitting = gpu_layers(layers, installed.size, cache, gpus)
    if fitting <= layers:
        notify(Message("engines.llm-partly-on-gpu", fitting=fitting, layers=layers + 1))
    return fitting
