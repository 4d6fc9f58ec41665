"""Dictionaries from LibreOffice's repository, fetched only when the user asks."""

import hashlib
import os
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from dragoman.quality.dictionaries import Dictionary, nearest_spelling, store_dictionary
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress, no_progress
from dragoman_models.languages import language_name

_ADDRESS = "https://raw.githubusercontent.com/LibreOffice/dictionaries/libreoffice-7.5.0.3"


@dataclass(frozen=True)
class Download:
    language: str
    path: str  # in the repository, without .aff or .dic
    size: int  # of both files
    licence: str  # the dictionary's own; it does not reach the text that is checked
    sha256: str  # of the .aff file followed by the .dic file


@cache
def list_downloads() -> list[Download]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [Download(language, *fields) for language, fields in table.items()]


def download_for(language: str) -> Download | None:
    downloads = {download.language: download for download in list_downloads()}
    return downloads.get(nearest_spelling(language, list(downloads)) or "")


def install_dictionary(download: Download, progress: Progress = no_progress) -> Dictionary:
    """Download a dictionary, verify it and install it."""
    import httpx2

    name = language_name(download.language)
    address = os.environ.get("DRAGOMAN_DICTIONARY_MIRROR", _ADDRESS).rstrip("/")
    files = {"aff": bytearray(), "dic": bytearray()}
    done = 0
    try:
        for suffix, data in files.items():
            with httpx2.stream(
                "GET", f"{address}/{download.path}.{suffix}", timeout=30, follow_redirects=True
            ) as reply:
                for chunk in reply.raise_for_status().iter_bytes():
                    data += chunk
                    done += len(chunk)
                    if done > download.size:
                        break
                    progress(Message("quality.dictionary-downloading", language=name), done, download.size)
    except httpx2.HTTPError as error:
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise DragomanError("quality.dictionary-download-failed", language=name, cause=cause) from error
    if hashlib.sha256(files["aff"] + files["dic"]).hexdigest() != download.sha256:
        raise DragomanError("quality.dictionary-checksum", language=name)
    return store_dictionary(download.language, bytes(files["aff"]), bytes(files["dic"]))
