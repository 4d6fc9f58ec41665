"""What Dragoman knows about models, whether or not they are installed."""

import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any

from dragoman_messages.message import Message
from dragoman_models.languages import base_language, same_language, with_region

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LABSE = "sentence-transformers/LaBSE"


class ModelKind(StrEnum):
    NMT = "nmt"
    LLM = "llm"
    ENCODER = "encoder"
    COMET = "comet"
    SIMILARITY = "similarity"  # LaBSE


@dataclass(frozen=True, kw_only=True)
class Model:
    id: str
    kind: ModelKind
    family: str = ""  # decides an NMT model's tokens and an LLM's prompts
    licence: str = "unknown"
    size: int = 0  # bytes: to download for an entry, on disk once installed
    revision: str = ""
    sources: tuple[str, ...] = ()  # none for a model that is not tied to languages
    targets: tuple[str, ...] = ()

    @property
    def commercial(self) -> bool:
        """False where the licence is known to forbid paid work."""
        return "-NC" not in self.licence.upper()

    def translates(self, source: str, target: str) -> bool:
        return bool(nearest(source, self.sources) and nearest(target, self.targets))

    def reads_script(self, source: str) -> bool:
        return same_language(source, nearest(source, self.sources) or source)

    def writes_script(self, target: str) -> bool:
        return same_language(target, nearest(target, self.targets) or target)

    def honours(self, target: str) -> bool:
        """Tell whether the model can be asked for this regional variant or script, or writes it anyway."""
        offered = nearest(target, self.targets) or base_language(target)
        # Other languages have a usual variant, but plain Portuguese from a model mixes Brazil's and Portugal's.
        usual = base_language(target) != "pt" and same_language(offered, target)
        return target in (offered, base_language(target)) or (usual and with_region(offered) == with_region(target))


@dataclass(frozen=True, kw_only=True)
class CatalogueEntry(Model):
    """A model on the Hub."""

    files: tuple[str, ...] = ()  # none: whichever of a translation model's usual files it has
    sha256: str = ""  # of the first file
    memory: int = 0  # the GiB of memory, or of GPU memory for a GPU-only model, from which it is chosen
    needs_gpu: bool = False

    @property
    def repository(self) -> str:
        return self.id.partition(":")[0]

    def __str__(self) -> str:
        return f"{self.id} ({readable_size(self.size)}, {self.licence})" if self.size else self.id


@cache
def catalogue() -> tuple[CatalogueEntry, ...]:
    """Return every entry, the better before the worse."""
    groups = tomllib.loads(Path(__file__).with_name("catalogue.toml").read_text(encoding="utf-8"))["group"]
    return tuple(_entry(group | model) for group in groups for model in group["models"])


def find_entry(model_id: str) -> CatalogueEntry | None:
    """Find an entry by its ID. A GGUF repository named without a quantisation means the first that is listed."""
    wanted = model_id.casefold()
    return next((entry for entry in catalogue() if wanted in (entry.id.casefold(), entry.repository.casefold())), None)


def nearest(tag: str, offered: Collection[str]) -> str | None:
    """Return the closest variant of the language among those offered: the same, then by script, then by region."""
    if tag in offered:
        return tag
    bases = {"nb", "no"} if base_language(tag) in ("nb", "no") else {base_language(tag)}
    variants = [other for other in offered if base_language(other) in bases]
    if len(variants) < 2:
        return next(iter(variants), None)
    return max(variants, key=lambda other: (same_language(tag, other), "-" not in other, -len(other)))


def readable_size(size: int) -> Message:
    if size >= 1e9:
        return Message("models.gigabytes", size=size / 1e9)
    return Message("models.megabytes", size=max(size / 1e6, 1))


def _entry(fields: dict[str, Any]) -> CatalogueEntry:
    languages = fields.pop("languages", "")
    del fields["models"]
    return CatalogueEntry(
        id=fields.pop("prefix", "") + fields.pop("id"),
        kind=ModelKind(fields.pop("kind")),
        sources=tuple(fields.pop("from", languages).split()),
        targets=tuple(fields.pop("to", languages).split()),
        files=tuple(fields.pop("files", ())),
        **fields,
    )
