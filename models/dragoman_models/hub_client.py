"""Asking the Hugging Face Hub: with the user's token while that is good, and again while the Hub is busy."""

import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from email.utils import mktime_tz, parsedate_tz
from typing import TypeVar

import httpx2
from huggingface_hub import constants, get_token, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import parse_ratelimit_headers  # type: ignore[attr-defined]

from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress
from dragoman_models.catalogue import CatalogueEntry
from dragoman_models.layouts import UnusableModelError

Answer = TypeVar("Answer")

_REFUSALS = {401, 403, 404, 410, 451}
_RETRIES = 5
_PAUSE = 1.0  # seconds before the first retry, doubled for each further one
_MOST_WAITING = 330  # seconds for one question; the Hub counts requests over five minutes
_TICK = 0.2  # seconds between two chances to stop


class HubClient:
    """The questions about one model. The Hub's library can retry too, but cannot be stopped while it waits."""

    def __init__(self, entry: CatalogueEntry, progress: Progress) -> None:
        self.entry = entry
        self.endpoint = os.environ.get("HF_ENDPOINT", constants.ENDPOINT).rstrip("/")
        # As the library takes it: None is the user's token, if there is one, and False is no token.
        # One that cannot go into a header, as when it was copied with curly quotation marks, counts as refused.
        token = get_token() or ""
        self.token: bool | None = None if token.isascii() and token.isprintable() else False
        self._progress = progress

    def address(self, name: str, revision: str) -> str:
        return hf_hub_url(self.entry.repository, name, revision=revision, endpoint=self.endpoint)

    def ask(self, question: Callable[[], Answer]) -> Answer:
        """Put a question, which must send `token`, until it is answered or there is no point in going on."""
        retries, waited = 0, 0.0
        while True:
            try:
                return question()
            except (HfHubHTTPError, httpx2.HTTPStatusError) as error:
                if error.response.status_code == 401 and self.token is None and get_token():
                    # The Hub turns an expired token away even from a public model.
                    self.token = False
                    continue
                pause = max(_asked_pause(error.response), _PAUSE * 2**retries)
                retries, waited = retries + 1, waited + pause
                if not _is_busy(error.response) or retries > _RETRIES or waited > _MOST_WAITING:
                    raise
            self.wait(pause)

    def wait(self, seconds: float) -> None:
        """Pause, reporting all the while so that the user can stop."""
        task, end = Message("models.waiting-for-hub", seconds=math.ceil(seconds)), time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._progress(task, 0, 0)
            time.sleep(min(left, _TICK))

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn a failure into a line for the user. A refusal becomes UnusableModelError."""
        try:
            yield
        except (HfHubHTTPError, httpx2.HTTPStatusError) as error:
            raise self._explained(error.response) from error
        except OfflineModeIsEnabled as error:
            raise self.unreachable(Message("models.hub-offline")) from error
        except httpx2.HTTPError as error:
            if error.args and isinstance(error.args[0], Message):
                raise self.unreachable(error.args[0]) from error
            raise self.unreachable(str(error).partition("\n")[0] or type(error).__name__) from error

    def _explained(self, response: httpx2.Response) -> DragomanError:
        status, name = response.status_code, self.entry.id
        is_gated = response.headers.get("X-Error-Code") == "GatedRepo"
        if is_gated or status in _REFUSALS:
            if is_gated:
                refusal = Message("models.hub-gated", model=name, hub=self.endpoint, repository=self.entry.repository)
            else:
                refusal = Message("models.hub-refused", model=name, status=status)
            if self.token is False:
                refusal = Message("models.hub-refused-token", refusal=refusal)
            return UnusableModelError(refusal)
        if not _is_busy(response):
            return self.unreachable(Message("models.hub-answered", status=status))
        minutes = math.ceil(_asked_pause(response) / 60)
        code = "models.hub-busy-for" if minutes > 1 else "models.hub-busy"
        return DragomanError(code, model=name, status=status, minutes=minutes)

    def unreachable(self, cause: str) -> DragomanError:
        return DragomanError("models.hub-unreachable", model=self.entry.id, cause=cause)


def _is_busy(response: httpx2.Response) -> bool:
    return response.status_code in (408, 429) or response.is_server_error


def _asked_pause(response: httpx2.Response) -> float:
    """Return the seconds that the answer asks to wait, by the Hub's own header or by the standard one."""
    limit = parse_ratelimit_headers(response.headers)
    if limit and not limit.remaining:
        return limit.reset_in_seconds + 1
    after = response.headers.get("Retry-After", "").strip()
    if after.isdecimal():
        return int(after)
    return mktime_tz(date) - time.time() if (date := parsedate_tz(after)) else 0
