"""The files that translation models come in, and what they say about the model."""

import json
import re
import shutil
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import langcodes

from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Progress
from dragoman_models.catalogue import nearest
from dragoman_models.families import FAMILIES, unmarked_family
from dragoman_models.installed import InstalledModel
from dragoman_models.languages import find_language

WEIGHTS = ("model.safetensors", "model.bin", "pytorch_model.bin")
COMET_WEIGHTS, COMET_SETTINGS = "checkpoints/model.ckpt", "hparams.yaml"
NOT_A_MODEL = "it is not a model: give a Hugging Face, CTranslate2 or COMET folder, an .argosmodel, .gguf or .ckpt file"
_SOURCE_PIECES = (
    "source.spm", "spiece.model", "sentencepiece.bpe.model", "sentencepiece.model", "src.spm.model", "joint.spm.model",
)  # fmt: skip
_TARGET_PIECES = ("target.spm", "tgt.spm.model")
_VOCABULARIES = tuple(
    f"{side}_vocabulary.{form}" for side in ("shared", "source", "target") for form in ("json", "txt")
)
SIDE_FILES = (
    *_SOURCE_PIECES, *_TARGET_PIECES, *_VOCABULARIES, "vocab.json", "target_vocab.json", "tokenizer_config.json",
    "README.md",
)  # fmt: skip

_MAX_PACKAGE_BYTES = 16 << 30
_OWN_CODES = {"pob": "pt-BR", "ns": "nso"}


class UnusableModelError(DragomanError):
    """The Hub refuses the model, or it writes nonsense. Unlike a network failure, that is reason to take another."""


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError as error:
        raise DragomanError(f"it has no {path.name}") from error
    except ValueError as error:
        raise DragomanError(f"its {path.name} is damaged") from error


def read_settings(path: Path) -> dict[str, Any]:
    """A JSON object that need not be there."""
    settings = read_json(path) if path.is_file() else {}
    if not isinstance(settings, dict):
        raise DragomanError(f"its {path.name} is damaged")
    return settings


def comet_checkpoint(path: Path) -> Path | None:
    """The weights of a COMET model, from its folder or as the file itself."""
    places = [path / COMET_WEIGHTS, path / Path(COMET_WEIGHTS).name] if path.is_dir() else [path]
    return next((place for place in places if place.suffix == ".ckpt" and place.is_file()), None)


def read_vocabulary(folder: Path, side: str = "source") -> list[str]:
    """The source or the target tokens of a CTranslate2 model."""
    path = _first(folder, tuple(name for name in _VOCABULARIES if name.startswith(("shared", side))))
    if not path:
        raise DragomanError("it has no vocabulary file")
    if path.suffix == ".json":
        return list(read_json(path))
    return re.split(r"\r?\n", path.read_bytes().decode(errors="replace").rstrip("\r\n"))


def unpack_argos(package: Path, folder: Path) -> Path:
    if not zipfile.is_zipfile(package):
        raise DragomanError("it is damaged or incomplete" if package.suffix == ".argosmodel" else NOT_A_MODEL)
    shutil.rmtree(folder, ignore_errors=True)
    try:
        with zipfile.ZipFile(package) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_PACKAGE_BYTES:
                raise DragomanError(f"it unpacks to more than {_MAX_PACKAGE_BYTES >> 30} GB")
            described = [name for name in archive.namelist() if re.fullmatch(r"([\w][^/]*/)?metadata\.json", name)]
            if not described:
                raise DragomanError(NOT_A_MODEL)
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise DragomanError("it is damaged or incomplete") from error
    return (folder / described[0]).parent


def prepare(source: Path, model: InstalledModel, progress: Progress) -> InstalledModel:
    """Fill the model's folder from a Hugging Face, CTranslate2 or unpacked Argos one."""
    converted = next((folder for folder in (source, source / "model") if (folder / "model.bin").is_file()), None)
    if converted:
        for name in ("model.bin", "config.json", *_VOCABULARIES):
            if (converted / name).is_file():
                shutil.copyfile(converted / name, model.folder / name)
    else:
        from dragoman_models.conversion import convert

        convert(source, model.folder, progress)
    for name, choices in (("source.spm", _SOURCE_PIECES), ("target.spm", _TARGET_PIECES)):
        if path := _first(source, choices):
            shutil.copyfile(path, model.folder / name)
    if not (model.folder / "source.spm").exists():
        raise DragomanError(f"it has no SentencePiece model; one of {', '.join(_SOURCE_PIECES)} must lie beside it")
    return _described(source, model)


def _described(source: Path, model: InstalledModel) -> InstalledModel:
    argos = read_settings(source / "metadata.json")
    name, tokens = _family(read_vocabulary(model.folder), is_argos="from_code" in argos)
    family = FAMILIES[name]
    if argos.get("target_prefix") and not tokens:
        tokens = dict.fromkeys(_languages(argos.get("to_code")), argos["target_prefix"])
    sources, targets = _stated_languages(source, argos, model.id)
    sources = family.sources or sources or (tuple(tokens) if family.is_many_to_many else ())
    # The vocabulary has the last word on which languages and variants can be asked for.
    targets = tuple(tag for tag in model.targets or targets or tokens if not tokens or _can_ask(tag, tokens))
    ends_itself = read_settings(model.folder / "config.json").get("add_source_eos")
    return replace(
        model,
        family=name,
        licence=(family.licence or _licence(source)) if model.licence == "unknown" else model.licence,
        sources=model.sources or sources,
        targets=targets or tuple(tokens),
        language_tokens=tokens,
        ends_source=family.ends_source and not ends_itself,
    )


def _can_ask(tag: str, tokens: dict[str, str]) -> bool:
    # Beside a token for Brazil, the plain one means Portugal.
    return tag in tokens or ("pt-BR" in tokens if tag == "pt-PT" else "-" not in tag and bool(nearest(tag, tokens)))


def _family(vocabulary: list[str], *, is_argos: bool) -> tuple[str, dict[str, str]]:
    """The family's name, and the token that asks for each language."""
    for name, family in FAMILIES.items():
        if family.language_token and (family.is_many_to_many or not is_argos):
            found = filter(None, map(family.language_token.fullmatch, vocabulary))
            ordered = sorted(found, key=lambda token: _precision(token[1]))
            tokens = {tag: token[0] for token in ordered for tag in _languages(token[1])}
            if tokens and (not family.is_many_to_many or {"en", "de"} <= tokens.keys()):
                return name, tokens
    name = unmarked_family(vocabulary, is_argos=is_argos)
    return name, dict(FAMILIES[name].tasks)


def _precision(code: str) -> tuple[int, bool]:
    """Of two tokens for one language, cmn_Hans is surer than cmn, and ara was trained on more than arb."""
    return len(code), langcodes.tag_is_valid(code) and len(langcodes.standardize_tag(code)) == 2


def _stated_languages(source: Path, argos: dict[str, Any], name: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    tokeniser = read_settings(source / "tokenizer_config.json")
    named = re.search(r"(?:^|[-_/])([a-z]{2})[-_]([a-z]{2})(?:$|[-_.])", re.sub(r"opus[-_]mt|tc-big", "opus", name))
    stated = [
        (argos.get("from_code"), argos.get("to_code")),
        (tokeniser.get("source_lang"), tokeniser.get("target_lang")),
        named.groups() if named and all(map(find_language, named.groups())) else (None, None),
    ]
    return next(((_languages(one), _languages(other)) for one, other in stated if _languages(one)), ((), ()))


def _languages(codes: object) -> tuple[str, ...]:
    """The tags of a model's own codes, such as deu_Latn or ces+slk, without a script that goes without saying."""
    found = (find_language(_OWN_CODES.get(code, code)) for code in str(codes or "").split("+"))
    tags = [langcodes.get(tag) for tag in found if tag]
    usual = [langcodes.Language.make(language=tag.language).maximize().script for tag in tags]
    return tuple(str(tag).replace(f"-{script}", "") for tag, script in zip(tags, usual, strict=True))


def _licence(source: Path) -> str:
    card = source / "README.md"
    stated = card.is_file() and re.search(
        r"^license: *['\"]?([\w.-]+)", card.read_text("utf-8", "replace"), re.MULTILINE
    )
    return stated[1] if stated else "unknown"


def _first(folder: Path, names: tuple[str, ...]) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)
