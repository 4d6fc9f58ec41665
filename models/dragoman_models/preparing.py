"""Preparing an NMT model's folder, and reading its family, languages and licence from its files."""

import re
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import langcodes

from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Progress
from dragoman_models import layouts
from dragoman_models.catalogue import nearest
from dragoman_models.families import FAMILIES, unmarked_family
from dragoman_models.installed import InstalledModel
from dragoman_models.languages import find_language

_OWN_CODES = {"pob": "pt-BR", "ns": "nso"}


def prepare(source: Path, model: InstalledModel, progress: Progress) -> InstalledModel:
    """Fill the model's folder from a Hugging Face, CTranslate2 or unpacked Argos one."""
    converted = next((folder for folder in (source, source / "model") if (folder / "model.bin").is_file()), None)
    if converted:
        for name in ("model.bin", "config.json", *layouts.VOCABULARIES):
            if (converted / name).is_file():
                shutil.copyfile(converted / name, model.folder / name)
    else:
        from dragoman_models.conversion import convert

        convert(source, model.folder, progress)
    for name, choices in (("source.spm", layouts.SOURCE_PIECES), ("target.spm", layouts.TARGET_PIECES)):
        if path := layouts.first_file(source, choices):
            shutil.copyfile(path, model.folder / name)
    if not (model.folder / "source.spm").exists():
        raise DragomanError("models.no-sentencepiece", names=layouts.SOURCE_PIECES)
    return _described(source, model)


def _described(source: Path, model: InstalledModel) -> InstalledModel:
    argos = layouts.read_settings(source / "metadata.json")
    name, tokens = _family(layouts.read_vocabulary(model.folder), is_argos="from_code" in argos)
    family = FAMILIES[name]
    if argos.get("target_prefix") and not tokens:
        tokens = dict.fromkeys(_languages(argos.get("to_code")), argos["target_prefix"])
    sources, targets = _stated_languages(source, argos, model.id)
    sources = family.sources or sources or (tuple(tokens) if family.is_many_to_many else ())
    # The vocabulary has the last word on which languages and variants can be asked for.
    targets = tuple(tag for tag in model.targets or targets or tokens if not tokens or _can_ask(tag, tokens))
    ends_itself = layouts.read_settings(model.folder / "config.json").get("add_source_eos")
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
    if tag in tokens:
        return True
    if tag == "pt-PT":  # beside a token for Brazil, the plain one means Portugal
        return "pt-BR" in tokens
    return "-" not in tag and bool(nearest(tag, tokens))


def _family(vocabulary: list[str], *, is_argos: bool) -> tuple[str, dict[str, str]]:
    """Return the family's name, and the token that asks for each language."""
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
    """Rank a language's tokens: cmn_Hans is surer than cmn, and ara was trained on more than arb."""
    return len(code), langcodes.tag_is_valid(code) and len(langcodes.standardize_tag(code)) == 2


def _stated_languages(source: Path, argos: dict[str, Any], name: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    tokeniser = layouts.read_settings(source / "tokenizer_config.json")
    named = re.search(r"(?:^|[-_/])([a-z]{2})[-_]([a-z]{2})(?:$|[-_.])", re.sub(r"opus[-_]mt|tc-big", "opus", name))
    stated = [
        (argos.get("from_code"), argos.get("to_code")),
        (tokeniser.get("source_lang"), tokeniser.get("target_lang")),
        named.groups() if named and all(map(find_language, named.groups())) else (None, None),
    ]
    return next(((_languages(one), _languages(other)) for one, other in stated if _languages(one)), ((), ()))


def _languages(codes: object) -> tuple[str, ...]:
    """Turn a model's own codes, such as deu_Latn or ces+slk, into tags without the language's usual script."""
    found = (find_language(_OWN_CODES.get(code, code)) for code in str(codes or "").split("+"))
    tags = [langcodes.get(tag) for tag in found if tag]
    usual = [langcodes.Language.make(language=tag.language).maximize().script for tag in tags]
    return tuple(str(tag).replace(f"-{script}", "") for tag, script in zip(tags, usual, strict=True))


def _licence(source: Path) -> str:
    card = source / "README.md"
    text = card.read_text("utf-8", "replace") if card.is_file() else ""
    stated = re.search(r"^license: *['\"]?([\w.-]+)", text, re.MULTILINE)
    return stated[1] if stated else "unknown"
