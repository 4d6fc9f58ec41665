"""Downloads from the Hugging Face Hub. Imported only to download, as its libraries are slow to load."""

import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import httpx2
from huggingface_hub import (
    HfApi,
    constants,
    get_hf_file_metadata,
    get_session,
    hf_hub_url,
    try_to_load_from_cache,
)
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from dragoman_models.catalogue import Entry, Kind, readable_size
from dragoman_models.errors import DragomanError
from dragoman_models.installed import sha256
from dragoman_models.layouts import COMET_SETTINGS, COMET_WEIGHTS, SIDE_FILES, WEIGHTS, UnusableModelError
from dragoman_models.progress import Progress

constants.HF_HUB_DISABLE_TELEMETRY = True

_REFUSALS = {401, 403, 404, 410, 451}
_TIMEOUT = max(constants.HF_HUB_DOWNLOAD_TIMEOUT, 30)
_ATTEMPTS = 3  # in a row that bring nothing new
_PAUSE = 1.0


@dataclass(frozen=True)
class RemoteFile:
    name: str
    size: int
    tag: str  # the Hub's name for the content: the SHA-256 of a large file
    revision: str


@dataclass(frozen=True)
class Offer:
    """What the Hub has agreed to give."""

    entry: Entry
    revision: str
    files: tuple[RemoteFile, ...] = ()
    cached: Path | None = None  # another program has already downloaded this very revision


def request(entry: Entry) -> Offer:
    """Ask for the model's files, downloading none. Raises UnusableModelError when the Hub refuses."""
    if entry.revision and entry.files:
        paths = [try_to_load_from_cache(entry.repository, name, revision=entry.revision) for name in entry.files]
        if all(isinstance(path, str) for path in paths):
            return Offer(entry, entry.revision, cached=Path(str(paths[0])).parent)
    with _explaining(entry):
        required = entry.files or ((_gguf_name(entry),) if entry.kind is Kind.LLM else ("config.json",))
        # A repository's history can be squashed, which takes the pinned revision with it.
        first = (entry.revision and _look_up(entry, required[0], entry.revision)) or _look_up(
            entry, required[0], "main"
        )
        if not first and not entry.files and (first := _look_up(entry, COMET_WEIGHTS, "main")):
            required = COMET_WEIGHTS, COMET_SETTINGS
            entry = replace(entry, kind=Kind.COMET, files=required)
        if not first:
            raise UnusableModelError(f"The Hub has no model {entry.id} (404)")
        files = [first, *(_look_up(entry, name, first.revision) for name in required[1:])]
        if entry.kind is Kind.NMT and not entry.files:
            files.append(next(filter(None, (_look_up(entry, name, first.revision) for name in WEIGHTS)), None))
            if all(files):
                files.extend(filter(None, (_look_up(entry, name, first.revision) for name in SIDE_FILES)))
    if not all(files):
        raise UnusableModelError(f"The Hub lacks files of {entry.id} (404)")
    return Offer(entry, first.revision, tuple(filter(None, files)))


def download(offer: Offer, folder: Path, progress: Progress) -> Path:
    """The folder that holds the files. What an earlier call left in the given one is not fetched again."""
    if offer.cached:
        return offer.cached
    task, total = f"Downloading {offer.entry.id}", sum(file.size for file in offer.files)
    folder /= offer.revision
    folder.mkdir(parents=True, exist_ok=True)
    needed = total - sum(path.stat().st_size for path in folder.iterdir())
    if needed > shutil.disk_usage(folder).free:
        raise DragomanError(
            f"The disk of {folder.parents[2]} lacks the {readable_size(needed)} that {offer.entry.id} needs."
        )
    done = 0
    for file in offer.files:
        path = folder / Path(file.name).name
        if not path.exists():
            part = path.with_name(f"{path.name}.part")
            with _explaining(offer.entry):
                for size in _fetch(offer.entry, file, part):
                    progress(task, done + size, total)
            _verify(offer, file, part)
            part.rename(path)
        done += file.size
    progress(task, total, total)
    return folder


def _look_up(entry: Entry, name: str, revision: str) -> RemoteFile | None:
    try:
        found = get_hf_file_metadata(_address(entry, name, revision), timeout=_TIMEOUT, endpoint=_endpoint())
    except HfHubHTTPError as error:
        if error.response.status_code == 404:
            return None
        raise
    if found.size is None or not re.fullmatch(r"\w+", found.commit_hash or ""):
        raise httpx2.ProtocolError("the answer is not the Hub's; a proxy or a sign-in page may be in the way")
    return RemoteFile(name, found.size, found.etag or "", str(found.commit_hash))


def _gguf_name(entry: Entry) -> str:
    quantisation = entry.id.partition(":")[2] or "Q4_K_M"
    for name in HfApi(_endpoint()).list_repo_files(entry.repository):
        if re.search(rf"[-._]{re.escape(quantisation)}\.gguf$", name, re.IGNORECASE) and "mmproj" not in name:
            return name
    raise UnusableModelError(f"{entry.repository} has no single GGUF file quantised as {quantisation}")


def _fetch(entry: Entry, file: RemoteFile, part: Path) -> Iterator[int]:
    """Complete the file, yielding its size as it grows. A connection that breaks is taken up again."""
    with part.open("ab") as output:
        failures, furthest = 0, output.tell()
        while (start := output.tell()) < file.size:
            headers = build_hf_headers() | {"Accept-Encoding": "identity"}
            headers |= {"Range": f"bytes={start}-"} if start else {}
            address = _address(entry, file.name, file.revision)
            try:
                with get_session().stream(
                    "GET", address, headers=headers, timeout=_TIMEOUT, follow_redirects=True
                ) as reply:
                    reply.raise_for_status()
                    if reply.status_code != 206:
                        output.seek(0)
                        output.truncate()
                    for chunk in reply.iter_bytes():
                        output.write(chunk)
                        yield output.tell()
                        if output.tell() > file.size:
                            return
                if output.tell() < file.size:
                    raise httpx2.ReadError("the file ended early")
            except httpx2.TransportError:
                failures = 0 if output.tell() > furthest else failures + 1
                furthest = max(furthest, output.tell())
                if failures >= _ATTEMPTS:
                    raise
                time.sleep(failures * _PAUSE)


def _verify(offer: Offer, file: RemoteFile, part: Path) -> None:
    pinned = offer.entry.sha256 if file is offer.files[0] else ""
    expected = pinned or (file.tag if re.fullmatch(r"[0-9a-f]{64}", file.tag) else "")
    if part.stat().st_size != file.size or (expected and sha256(part) != expected):
        part.unlink()
        raise DragomanError(f"{file.name} of {offer.entry.id} does not match its checksum. Try the download again.")


@contextmanager
def _explaining(entry: Entry) -> Iterator[None]:
    try:
        yield
    except (httpx2.HTTPError, OfflineModeIsEnabled) as error:
        status = error.response.status_code if isinstance(error, HfHubHTTPError | httpx2.HTTPStatusError) else 0
        if status in _REFUSALS:
            raise UnusableModelError(f"The Hub refused {entry.id} ({status})") from error
        cause = f"the Hub answered {status}" if status else str(error).partition("\n")[0] or type(error).__name__
        if isinstance(error, OfflineModeIsEnabled):
            cause = "HF_HUB_OFFLINE is set"
        raise DragomanError(
            f"{entry.id} could not be downloaded: {cause}. Check the network and try again, which resumes the "
            "download; on a machine with no network, install a kit or use: dragoman models add PATH"
        ) from error


def _endpoint() -> str:
    return os.environ.get("HF_ENDPOINT", constants.ENDPOINT).rstrip("/")


def _address(entry: Entry, name: str, revision: str) -> str:
    return hf_hub_url(entry.repository, name, revision=revision, endpoint=_endpoint())
