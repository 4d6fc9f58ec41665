"""Downloads from the Hugging Face Hub. Imported only to download, as its libraries are slow to load."""

import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import httpx2
from huggingface_hub import HfApi, constants, get_hf_file_metadata, get_session, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress, no_progress
from dragoman_models.catalogue import CatalogueEntry, ModelKind, readable_size
from dragoman_models.hub_client import HubClient
from dragoman_models.installed import sha256
from dragoman_models.layouts import COMET_SETTINGS, COMET_WEIGHTS, SIDE_FILES, WEIGHTS, UnusableModelError

constants.HF_HUB_DISABLE_TELEMETRY = True

_TIMEOUT = max(constants.HF_HUB_DOWNLOAD_TIMEOUT, 30)
_ATTEMPTS = 3  # in a row that bring nothing new
_PAUSE = 1.0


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
    """Ask for the model's files, downloading none. Raises UnusableModelError when the Hub refuses."""
    if entry.revision and entry.files:
        paths = [try_to_load_from_cache(entry.repository, name, revision=entry.revision) for name in entry.files]
        if all(isinstance(path, str) for path in paths):
            return RemoteModel(entry, entry.revision, cached=Path(str(paths[0])).parent)
    hub = HubClient(entry, progress)
    with hub.explaining():
        required = entry.files or ((_gguf_name(hub),) if entry.kind is ModelKind.LLM else ("config.json",))
        # A repository's history can be squashed, which takes the pinned revision with it.
        first = (entry.revision and _look_up(hub, required[0], entry.revision)) or _look_up(hub, required[0], "main")
        if not first and not entry.files and (first := _look_up(hub, COMET_WEIGHTS, "main")):
            required = COMET_WEIGHTS, COMET_SETTINGS
            entry = replace(entry, kind=ModelKind.COMET, files=required)
        if not first:
            raise UnusableModelError("models.hub-lacks-model", model=entry.id)
        if entry.sha256 and first.sha256 not in ("", entry.sha256):
            raise UnusableModelError("models.hub-other-checksum", name=first.name)
        files = [first, *(_look_up(hub, name, first.revision) for name in required[1:])]
        if entry.kind is ModelKind.NMT and not entry.files:
            files.append(next(filter(None, (_look_up(hub, name, first.revision) for name in WEIGHTS)), None))
            if all(files):
                files.extend(filter(None, (_look_up(hub, name, first.revision) for name in SIDE_FILES)))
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
        raise DragomanError(
            "models.no-room", folder=folder.parents[2], size=readable_size(needed), model=remote.entry.id
        )
    hub, done = HubClient(remote.entry, progress), 0

    def report(size: int) -> None:
        progress(task, done + size, total)

    for file in remote.files:
        path = folder / Path(file.name).name
        if not path.exists():
            part = path.with_name(f"{path.name}.part")
            with hub.explaining():
                _fetch(hub, file, part, report)
            _verify(remote, file, part)
            part.rename(path)
        done += file.size
    progress(task, total, total)
    return folder


def _look_up(hub: HubClient, name: str, revision: str) -> RemoteFile | None:
    address = hub.address(name, revision)
    try:
        found = hub.ask(lambda: get_hf_file_metadata(address, hub.token, _TIMEOUT, endpoint=hub.endpoint))
    except HfHubHTTPError as error:
        if error.response.status_code == 404:
            return None
        raise
    if found.size is None or not re.fullmatch(r"\w+", found.commit_hash or ""):
        raise hub.unreachable(Message("models.not-the-hub"))
    checksum = re.fullmatch(r"[0-9a-f]{64}", found.etag or "")
    return RemoteFile(name, found.size, checksum[0] if checksum else "", str(found.commit_hash))


def _gguf_name(hub: HubClient) -> str:
    entry = hub.entry
    quantisation = entry.id.partition(":")[2] or "Q4_K_M"
    listing = hub.ask(lambda: HfApi(hub.endpoint).model_info(entry.repository, token=hub.token, timeout=_TIMEOUT))
    for name in (file.rfilename for file in listing.siblings or ()):
        if re.search(rf"[-._]{re.escape(quantisation)}\.gguf$", name, re.IGNORECASE) and "mmproj" not in name:
            return name
    raise UnusableModelError("models.hub-lacks-gguf", repository=entry.repository, quantisation=quantisation)


def _fetch(hub: HubClient, file: RemoteFile, part: Path, report: Callable[[int], None]) -> None:
    """Complete the file, reporting its size as it grows. A connection that breaks is taken up again."""
    # hf_hub_download writes to a new temporary file in each call, so a stopped download of gigabytes would start again.
    with part.open("ab") as output:
        failures, furthest = 0, output.tell()
        while output.tell() < file.size:
            try:
                hub.ask(partial(_fetch_rest, hub, file, output, report))
            except httpx2.TransportError:
                failures = 0 if output.tell() > furthest else failures + 1
                furthest = max(furthest, output.tell())
                if failures >= _ATTEMPTS:
                    raise
                hub.wait(failures * _PAUSE)


def _fetch_rest(hub: HubClient, file: RemoteFile, output: BinaryIO, report: Callable[[int], None]) -> None:
    headers = build_hf_headers(token=hub.token) | {"Accept-Encoding": "identity"}
    if output.tell():
        headers["Range"] = f"bytes={output.tell()}-"
    address = hub.address(file.name, file.revision)
    with get_session().stream("GET", address, headers=headers, timeout=_TIMEOUT, follow_redirects=True) as reply:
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


def _verify(remote: RemoteModel, file: RemoteFile, part: Path) -> None:
    pinned = remote.entry.sha256 if file is remote.files[0] else ""
    expected = pinned or file.sha256
    if part.stat().st_size != file.size or (expected and sha256(part) != expected):
        part.unlink()
        raise DragomanError("models.download-corrupt", name=file.name, model=remote.entry.id)
