"""The same prompts through an OpenAI-compatible server that the user has set up: llama-server, vLLM or Ollama."""

import ipaddress
import json
import re
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import httpx2

from dragoman_engines.contract import Ability, Answer, Candidate, Priority, Request, Task
from dragoman_engines.llm.cleaning import best_first, candidate, is_complete, is_looping
from dragoman_engines.llm.order import in_order
from dragoman_engines.llm.prompts import reply_limit, write_prompt
from dragoman_engines.llm.styles import PromptStyle, choose_style
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.closing import Closing

_AT_ONCE = 8
_ROOM = 4096  # tokens; the smallest context that these servers give by default
_TEMPERATURE = 0.7  # for further candidates
_TIMEOUT = httpx2.Timeout(300, connect=10)  # a busy server queues requests, and Ollama first loads the model
# Ollama heeds only the first; vLLM and some versions of llama-server need the second.
_NO_EFFORT = {"reasoning_effort": "none"}
_NO_TEMPLATE_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}
# Tried in this order until a server takes one, as some reject a field or a value that they do not know.
_WAYS_TO_STOP_THINKING: Sequence[dict[str, Any]] = (
    _NO_EFFORT | _NO_TEMPLATE_THINKING,
    _NO_TEMPLATE_THINKING,
    _NO_EFFORT,
    {},
)
_THOUGHT = re.compile(r"\s*<think>\s*[^<\s]")


class _RejectedError(DragomanError):
    """The server found fault with the question itself."""


@dataclass(frozen=True)
class Server:
    address: str  # such as http://gpu-box:8080, with or without /v1
    model: str = ""  # needed only where the server has several
    key: str = field(default="", repr=False)
    style: str = ""  # a name in styles.toml; by default it follows from the model's name

    @cached_property
    def url(self) -> httpx2.URL:
        try:
            url = httpx2.URL(self.address if "://" in self.address else f"http://{self.address}")
        except httpx2.InvalidURL:
            url = httpx2.URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise DragomanError("engines.not-an-address", address=self.address)
        return url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") or "/v1")

    @property
    def is_on_this_machine(self) -> bool:
        try:
            return ipaddress.ip_address(self.url.host).is_loopback
        except ValueError:
            return self.url.host == "localhost"

    def __str__(self) -> str:
        return f"{self.url.scheme}://{self.url.netloc.decode()}"


class ServerEngine(Closing):
    """A server's LLM. Nothing is sent until it is asked. A reply that is no translation is an empty candidate."""

    abilities = frozenset(Ability) - {Ability.PREFIX}

    def __init__(self, server: Server, notify: Notify = no_notice) -> None:
        self.server = server
        self._notify = notify
        self._ways_to_stop_thinking = _WAYS_TO_STOP_THINKING
        self._thinks = False  # it has been seen to think, although it was told not to
        # A pasted key often brings a line break, which the HTTP library would refuse with the key in its message.
        key = server.key.strip()
        if not (key.isascii() and key.isprintable()):
            raise DragomanError("engines.key-misspelt", server=server)
        # The text goes to this address and nowhere else: through no proxy of the environment's, and after no redirect.
        self._client = httpx2.Client(
            base_url=server.url,
            headers={"Authorization": f"Bearer {key}"} if key else None,
            timeout=_TIMEOUT,
            trust_env=False,
        )

    def translate(self, requests: Sequence[Request], priority: Priority = Priority.BATCH) -> Generator[Answer]:
        """Yield the answers. Each call has its own connections, so an urgent one waits only in the server's queue."""
        return in_order([replace(request, prefix="") for request in requests], self._translate)

    @cached_property
    def model(self) -> str:
        """The name of the model in use. Asking for it also tests the connection."""
        with self._answer("GET", "models") as answer:
            offered = [str(model["id"]) for model in json.loads(answer.read())["data"]]
        if not self.server.model and len(offered) != 1:
            choices = offered or Message("engines.none")
            raise DragomanError("engines.server-model-unnamed", server=self.server, models=choices)
        name = self.server.model or offered[0]
        self._notify(Message("engines.sending-to-server", server=self.server, model=name))
        return name

    def tasks(self) -> frozenset[Task]:
        """Return what its model can do besides translating."""
        return self._style.known_tasks

    def close(self) -> None:
        self._client.close()

    @property
    def _style(self) -> PromptStyle:
        return choose_style(self.server.style, self.model, chats=True)

    def _translate(self, requests: Sequence[Request]) -> Generator[Answer]:
        style = self._style
        threads, cancelled = ThreadPoolExecutor(_AT_ONCE), threading.Event()
        try:
            asked = {threads.submit(self._ask, one, style, cancelled): index for index, one in enumerate(requests)}
            for future in as_completed(asked):
                yield asked[future], future.result()
        finally:
            cancelled.set()
            threads.shutdown(wait=False, cancel_futures=True)

    def _ask(self, request: Request, style: PromptStyle, cancelled: threading.Event) -> list[Candidate]:
        length = _likely_tokens(request.source)
        prompt = write_prompt(request, style, _likely_tokens, _ROOM - 2 * length)
        if not prompt or not request.source.strip():
            return [Candidate("", finished=False)]
        question: dict[str, object] = {"model": self.model, "stream": True}
        question["frequency_penalty"] = 0.5 if request.avoid_repeats else 0
        if style.base:
            question["prompt"] = prompt
        else:
            question["messages"] = [{"role": "user", "content": prompt}]
        room = _ROOM - _likely_tokens(prompt)
        candidates = []
        for seed in range(request.candidates):
            question |= {"seed": seed, "temperature": _TEMPERATURE if seed else 0}
            question["max_tokens"] = allowance = room if self._thinks else min(reply_limit(length), room)
            reply, finished = self._reply_without_thinking(request, question, cancelled)
            if self._thinks and allowance < room and not finished and not cancelled.is_set():
                # Its thoughts used up what was meant for the translation.
                reply, finished = self._reply_without_thinking(request, question | {"max_tokens": room}, cancelled)
            candidates.append(candidate(request, prompt, reply, finished=finished, log_probability=None))
        return best_first(candidates)

    def _reply_without_thinking(
        self, request: Request, question: dict[str, object], cancelled: threading.Event
    ) -> tuple[str, bool]:
        """Ask a chat model not to think, in the first way that the server accepts. That way is used from then on."""
        ways = list(self._ways_to_stop_thinking) if "messages" in question else [{}]
        while True:
            way = ways.pop(0)
            try:
                reply = self._reply(request, question | way, cancelled)
            except _RejectedError:
                if not ways:
                    raise
            else:
                self._ways_to_stop_thinking = [way]
                return reply

    def _reply(self, request: Request, question: dict[str, object], cancelled: threading.Event) -> tuple[str, bool]:
        """Return the text, and whether it ended by itself. Hanging up early spares the server commentary and loops."""
        reply = ""
        with self._answer("POST", "completions" if "prompt" in question else "chat/completions", question) as answer:
            for line in answer.iter_lines():
                event = json.loads(line[5:]) if line.startswith("data:") and line[5:].strip() != "[DONE]" else None
                for choice in event["choices"] if event else ():
                    delta = choice.get("delta", {})
                    new = choice.get("text") or delta.get("content") or ""
                    reply += new
                    if delta.get("reasoning") or delta.get("reasoning_content") or _THOUGHT.match(reply):
                        self._thinks = True
                    if choice.get("finish_reason") == "stop" or ("\n" in new and is_complete(request, reply)):
                        return reply, True
                    if choice.get("finish_reason") or cancelled.is_set() or is_looping(request.source, reply[-400:]):
                        return reply, False
            raise httpx2.ReadError(Message("engines.answer-broke-off"))

    @contextmanager
    def _answer(self, method: str, path: str, question: object = None) -> Iterator[Any]:
        try:
            with self._client.stream(method, path, json=question) as answer:
                if answer.status_code in (401, 403):
                    raise DragomanError("engines.server-wants-key", server=self.server)
                if not answer.is_success:
                    # Its own explanation may quote the document, and this line may be logged.
                    status = f"{answer.status_code} {answer.reason_phrase}"
                    message = Message("engines.server-answered", server=self.server, status=status)
                    raise _RejectedError(message) if _is_rejection(answer) else DragomanError(message)
                yield answer
        except httpx2.HTTPError as error:
            raise DragomanError("engines.server-unreachable", server=self.server, cause=error) from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise DragomanError("engines.server-incompatible", server=self.server) from error


def _is_rejection(answer: httpx2.Response) -> bool:
    # llama-server gives 500 when the model's chat template objects to a value.
    return answer.status_code in (400, 422) or (
        answer.status_code == 500 and bool(re.search(rb"(?i)reasoning|think", answer.read()))
    )


def _likely_tokens(text: str) -> int:
    return len(text.encode(errors="replace")) // 3 + 1
