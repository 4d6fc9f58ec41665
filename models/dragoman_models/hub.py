"""Downloads from the Hugging Face Hub. Imported only to download, as its libraries are slow to load."""

import math
import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from email.utils import mktime_tz, parsedate_tz
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeVar

import httpx2
import huggingface_hub as hf
from huggingface_hub import constants
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers, parse_ratelimit_headers  # type: ignore[attr-defined]

from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress, no_progress
from dragoman_models.catalogue import CatalogueEntry, ModelKind, readable_size
from dragoman_models.installed import sha256
from dragoman_models.layouts import COMET_SETTINGS, COMET_WEIGHTS, SIDE_FILES, WEIGHTS, UnusableModelError

constants.HF_HUB_DISABLE_TELEMETRY = True

Result = TypeVar("Result")

_REFUSALS = {401, 403, 404, 410, 451}
_RETRIES = 5
_PAUSE = 1.0  # seconds before the first retry, doubled for each further one
_MOST_WAITING = 330  # seconds for one question; the Hub counts requests over five minutes
_TICK = 0.2  # seconds between two chances to stop
_TIMEOUT = max(constants.HF_HUB_DOWNLOAD_TIMEOUT, 30)
_ATTEMPTS = 3  # at a download, in a row that bring nothing new


@dataclass(frozen=True)
class RemoteFile:
    name: str
    size: int
    sha256: str  # the Hub tells it only of a large file
    revision: str


@dataclass(frozen=True)
class RemoteModel:
    """What the Hub has agreed to give."""

    entry: CatalogueEntry
    revision: str
    files: tuple[RemoteFile, ...] = ()
    cached: Path | None = None  # another program has already downloaded this very revision


def request(entry: CatalogueEntry, progress: Progress = no_progress) -> RemoteModel:
    """Ask for the model's files, downloading none. Raise UnusableModelError when the Hub refuses."""
    if entry.revision and entry.files:
        paths = [hf.try_to_load_from_cache(entry.repository, name, revision=entry.revision) for name in entry.files]
        if all(isinstance(path, str) for path in paths):
            return RemoteModel(entry, entry.revision, cached=Path(str(paths[0])).parent)
    hub = HubClient(entry, progress)
    with hub.explaining():
        required = entry.files or ((hub.gguf_name(),) if entry.kind is ModelKind.LLM else ("config.json",))
        # A repository's history can be squashed, which takes the pinned revision with it.
        first = (entry.revision and hub.look_up(required[0], entry.revision)) or hub.look_up(required[0], "main")
        if not first and not entry.files and (first := hub.look_up(COMET_WEIGHTS, "main")):
            required = COMET_WEIGHTS, COMET_SETTINGS
            entry = replace(entry, kind=ModelKind.COMET, files=required)
        if not first:
            raise UnusableModelError("models.hub-lacks-model", model=entry.id)
        if entry.sha256 and first.sha256 not in ("", entry.sha256):
            raise UnusableModelError("models.hub-other-checksum", name=first.name)
        files = [first, *(hub.look_up(name, first.revision) for name in required[1:])]
        if entry.kind is ModelKind.NMT and not entry.files:
            files.append(next(filter(None, (hub.look_up(name, first.revision) for name in WEIGHTS)), None))
            if all(files):
                files.extend(filter(None, (hub.look_up(name, first.revision) for name in SIDE_FILES)))
    if not all(files):
        raise UnusableModelError("models.hub-lacks-files", model=entry.id)
    return RemoteModel(entry, first.revision, tuple(filter(None, files)))


def download(remote: RemoteModel, folder: Path, progress: Progress) -> Path:
    """Download the files, and return their folder. What an earlier call left in `folder` is not fetched again."""
    if remote.cached:
        return remote.cached
    task, total = Message("models.downloading", name=remote.entry.id), sum(file.size for file in remote.files)
    folder /= remote.revision
    folder.mkdir(parents=True, exist_ok=True)
    needed = total - sum(path.stat().st_size for path in folder.iterdir())
    if needed > shutil.disk_usage(folder).free:
        size = readable_size(needed)
        raise DragomanError("models.no-room", folder=folder.parents[2], size=size, model=remote.entry.id)
    hub, done = HubClient(remote.entry, progress), 0

    def report(size: int) -> None:
        progress(task, done + size, total)

    for file in remote.files:
        path = folder / Path(file.name).name
        if not path.exists():
            part = path.with_name(f"{path.name}.part")
            with hub.explaining():
                hub.fetch(file, part, report)
            pinned = remote.entry.sha256 if file is remote.files[0] else ""
            expected = pinned or file.sha256
            if part.stat().st_size != file.size or (expected and sha256(part) != expected):
                part.unlink()
                raise DragomanError("models.download-corrupt", name=file.name, model=remote.entry.id)
            part.rename(path)
        done += file.size
    progress(task, total, total)
    return folder


class HubClient:
    """Asks about one model: with the user's token while that is good, and again while the Hub is busy.

    The Hub's library can retry too, but cannot be stopped while it waits.
    """

    def __init__(self, entry: CatalogueEntry, progress: Progress) -> None:
        self._entry = entry
        self._endpoint = os.environ.get("HF_ENDPOINT", constants.ENDPOINT).rstrip("/")
        # As the library takes it: None is the user's token, if there is one, and False is no token.
        # One that cannot go into a header, as when it was copied with curly quotation marks, counts as refused.
        token = hf.get_token() or ""
        self._token: bool | None = None if token.isascii() and token.isprintable() else False
        self._progress = progress

    def look_up(self, name: str, revision: str) -> RemoteFile | None:
        address = self._address(name, revision)
        try:
            found = self._ask(lambda: hf.get_hf_file_metadata(address, self._token, _TIMEOUT, endpoint=self._endpoint))
        except HfHubHTTPError as error:
            if error.response.status_code == 404:
                return None
            raise
        if found.size is None or not re.fullmatch(r"\w+", found.commit_hash or ""):
            raise self._unreachable(Message("models.not-the-hub"))
        checksum = re.fullmatch(r"[0-9a-f]{64}", found.etag or "")
        return RemoteFile(name, found.size, checksum[0] if checksum else "", str(found.commit_hash))

    def gguf_name(self) -> str:
        """Return the name of the repository's GGUF file in the quantisation that the ID asks for."""
        entry, api = self._entry, hf.HfApi(self._endpoint)
        quantisation = entry.id.partition(":")[2] or "Q4_K_M"
        listing = self._ask(lambda: api.model_info(entry.repository, token=self._token, timeout=_TIMEOUT))
        for name in (file.rfilename for file in listing.siblings or ()):
            if re.search(rf"[-._]{re.escape(quantisation)}\.gguf$", name, re.IGNORECASE) and "mmproj" not in name:
                return name
        raise UnusableModelError("models.hub-lacks-gguf", repository=entry.repository, quantisation=quantisation)

    def fetch(self, file: RemoteFile, part: Path, report: Callable[[int], None]) -> None:
        """Complete the file, reporting its size as it grows. A connection that breaks is taken up again."""
        # hf_hub_download writes to a new temporary file each time, so a stopped download would start again.
        with part.open("ab") as output:
            failures, furthest = 0, output.tell()
            while output.tell() < file.size:
                try:
                    self._ask(partial(self._fetch_rest, file, output, report))
                except httpx2.TransportError:
                    failures = 0 if output.tell() > furthest else failures + 1
                    furthest = max(furthest, output.tell())
                    if failures >= _ATTEMPTS:
                        raise
                    self.wait(failures * _PAUSE)

    def _fetch_rest(self, file: RemoteFile, output: BinaryIO, report: Callable[[int], None]) -> None:
        headers = build_hf_headers(token=self._token) | {"Accept-Encoding": "identity"}
        if output.tell():
            headers["Range"] = f"bytes={output.tell()}-"
        address = self._address(file.name, file.revision)
        with hf.get_session().stream("GET", address, headers=headers, timeout=_TIMEOUT, follow_redirects=True) as reply:
            reply.raise_for_status()
            if reply.status_code != 206:
                output.seek(0)
                output.truncate()
            for chunk in reply.iter_bytes():
                output.write(chunk)
                report(output.tell())
                if output.tell() > file.size:
                    return
        if output.tell() < file.size:
            raise httpx2.ReadError(Message("models.file-ended-early"))

    def _address(self, name: str, revision: str) -> str:
        return hf.hf_hub_url(self._entry.repository, name, revision=revision, endpoint=self._endpoint)

    def _ask(self, question: Callable[[], Result]) -> Result:
        """Put a question, which must send the token, until it is answered or there is no point in going on."""
        retries, waited = 0, 0.0
        while True:
            try:
                return question()
            except (HfHubHTTPError, httpx2.HTTPStatusError) as error:
                if error.response.status_code == 401 and self._token is None and hf.get_token():
                    # The Hub turns an expired token away even from a public model.
                    self._token = False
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
            raise self._unreachable(Message("models.hub-offline")) from error
        except httpx2.HTTPError as error:
            if error.args and isinstance(error.args[0], Message):
                raise self._unreachable(error.args[0]) from error
            raise self._unreachable(str(error).partition("\n")[0] or type(error).__name__) from error

    def _explained(self, response: httpx2.Response) -> DragomanError:
        status, name = response.status_code, self._entry.id
        is_gated = response.headers.get("X-Error-Code") == "GatedRepo"
        if is_gated or status in _REFUSALS:
            if is_gated:
                refusal = Message("models.hub-gated", model=name, hub=self._endpoint, repository=self._entry.repository)
            else:
                refusal = Message("models.hub-refused", model=name, status=status)
            if self._token is False:
                refusal = Message("models.hub-refused-token", refusal=refusal)
            return UnusableModelError(refusal)
        if not _is_busy(response):
            return self._unreachable(Message("models.hub-answered", status=status))
        minutes = math.ceil(_asked_pause(response) / 60)
        code = "models.hub-busy-for" if minutes > 1 else "models.hub-busy"
        return DragomanError(code, model=name, status=status, minutes=minutes)

    def _unreachable(self, cause: str) -> DragomanError:
        return DragomanError("models.hub-unreachable", model=self._entry.id, cause=cause)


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
