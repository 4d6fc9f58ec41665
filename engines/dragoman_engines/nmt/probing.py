"""Finding out what an NMT model can do besides translating one sentence.

Each answer is compared with the model's own plain translation, so no wording is expected in any language.
The results are kept in a small file for each direction, in the model's folder or, if that is read-only, the user's.
"""

import json
import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from dragoman_engines.contract import Ability, Request, SentencePair
from dragoman_engines.nmt.engine import NmtEngine
from dragoman_engines.stand_ins import STYLES
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress, no_progress
from dragoman_models.catalogue import nearest
from dragoman_models.folders import home_folder
from dragoman_models.installed import PROBES, InstalledModel, folder_name
from dragoman_models.languages import base_language

_NAME, _OTHER_NAME, _FILE_NAME = "Anna", "Maria", "Delta"
_LEAST_LIKENESS = 55  # out of 100. Unrelated sentences of one language score about 40.
_SHORTEST, _LONGEST = 0.75, 1.5  # as shares of the plain translation's length
# In log-probability: how much likelier a word must become when it is shown as a term. T5's gain 4 to 15.
_LEAST_GAIN = 1.0
# Each character of Thai, Chinese and Japanese is taken for a word.
_WORD_OR_SPACE = re.compile(r"[^\s\u0e00-\u0e7f\u3000-\u9fff]+|.")
# Raise it when the probe changes, or the way in which a model is shown examples. Every model is then probed again.
_VERSION = 1


class ProbeResult(NamedTuple):
    """What a model showed that it can do, in one direction."""

    abilities: frozenset[Ability]
    styles: tuple[str, ...]  # of the stand-ins that it copies, the best first


class _Renaming(NamedTuple):
    """Where the translations of two sentences that differ in a name part."""

    before: str
    name: str
    other_name: str


def ensure_probed(
    engine: NmtEngine, source_language: str, target_language: str, progress: Progress = no_progress
) -> ProbeResult:
    """Return what the model can do in this direction. If no result is stored, probe it now."""
    model = engine.model
    source = nearest(source_language, model.sources) or source_language
    target = nearest(target_language, model.targets) or target_language
    if stored := stored_probes(model).get((source, target)):
        return stored
    progress(Message("models.trying"), 0, 0)
    result = probe(engine, source, target)
    progress(Message("models.trying"), 1, 1)
    record = {"of": _stamp(model), "pair": [source, target], "abilities": sorted(result.abilities)}
    for folder in _folders(model):
        with suppress(OSError):
            folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # the home folder is private
            folder.mkdir(exist_ok=True)
            text = json.dumps(record | {"styles": result.styles})
            (folder / f"{source}.{target}.json").write_text(text, encoding="utf-8")
            break
    return result


def stored_probes(model: InstalledModel) -> dict[tuple[str, str], ProbeResult]:
    """Read the stored results, by source and target language. An unreadable or outdated file is passed over."""
    found = {}
    for path in (path for folder in _folders(model) for path in sorted(folder.glob("*.json"))):
        with suppress(OSError, ValueError, KeyError, TypeError):
            record = json.loads(path.read_bytes())
            if record["of"] == _stamp(model):
                source, target = record["pair"]
                styles = tuple(name for name in record["styles"] if name in STYLES)
                abilities = frozenset(ability for ability in Ability if ability in record["abilities"])
                found[source, target] = ProbeResult(abilities, styles)
    return found


def _folders(model: InstalledModel) -> tuple[Path, Path]:
    return model.folder / PROBES, home_folder() / f"{PROBES}-{folder_name(model.id)}"


def _stamp(model: InstalledModel) -> list[object]:
    return [_VERSION, list(STYLES), model.revision, model.origin_stamp, dict(model.files)]


def probe(engine: NmtEngine, source_language: str, target_language: str) -> ProbeResult:
    """Find out the model's abilities and stand-in styles, with two batches of about ten short sentences."""
    language, (short, long) = _sentences(engine.model.sources, source_language, target_language)
    # Two beams, as in drafts: a search may stop early where a single beam would have gone on.
    template = Request("", language, target_language, beam=2)
    sources = short.format(_NAME), long.format(_FILE_NAME, _NAME), short.format(_OTHER_NAME)
    fillings = [(name, text, _stand_ins(name, text.count("{}"))) for name in STYLES for text in (short, long)]
    requests = [replace(template, source=source) for source in sources]
    requests += [replace(template, source=text.format(*stand_ins), beam=1) for _, text, stand_ins in fillings]
    written = _translations(engine, requests)

    copied = dict.fromkeys(STYLES, 0)
    for (name, _, stand_ins), text in zip(fillings, written[len(sources) :], strict=True):
        copied[name] += all(text.replace(" ", "").upper().count(stand_in) == 1 for stand_in in stand_ins)
    # Those that came through both sentences or, if none did, through one.
    styles = tuple(name for name in STYLES if copied[name] == max(1, *copied.values()))
    return ProbeResult(_abilities(engine, template, *map(SentencePair, sources, written)), styles)


def _abilities(
    engine: NmtEngine, template: Request, short: SentencePair, long: SentencePair, renamed: SentencePair
) -> frozenset[Ability]:
    def asking(
        pair: SentencePair, *examples: SentencePair, terms: tuple[SentencePair, ...] = ()
    ) -> tuple[Request, str]:
        return replace(template, source=pair.source, examples=examples, terms=terms), pair.target

    both = SentencePair(f"{long.source} {short.source}", f"{long.target} {short.target}")
    renaming = _renaming(short.target, renamed.target)
    trials = [
        asking(short, long),
        asking(long, short),
        asking(short, terms=(SentencePair(_NAME, renaming.other_name),)),
        asking(both),
        asking(both, renamed),
    ]
    written = _translations(engine, [request for request, _ in trials])
    after_long, after_short, after_term, both_alone, both_after_example = (
        _says_the_same(text, plain) for text, (_, plain) in zip(written, trials, strict=True)
    )
    goes_on = after_long and after_short
    shown = {
        Ability.EXAMPLES: goes_on,
        Ability.TERMS: after_term and _gain(engine, trials[2][0], renaming) >= _LEAST_GAIN,
        Ability.SENTENCES: both_alone and (both_after_example or not goes_on),
    }
    return frozenset(ability for ability in {*engine.abilities, *shown} if shown.get(ability, True))


def _translations(engine: NmtEngine, requests: Sequence[Request]) -> list[str]:
    """Translate the requests. An output that does not come to an end counts as empty."""
    answers = dict(engine.translate(requests))
    return [answers[at][0].text if answers[at][0].finished else "" for at in range(len(requests))]


def _stand_ins(style: str, count: int) -> list[str]:
    return [f"{STYLES[style].stems[0]}{number}{STYLES[style].ending}" for number in range(1, count + 1)]


def _sentences(offered: Sequence[str], source_language: str, target_language: str) -> tuple[str, list[str]]:
    """Return the language to probe in, and its sentences.

    For a language that has none, another of the model's serves. Failing that it reads English, and mostly copies it.
    """
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    others = (tag for tag in offered if base_language(tag) != base_language(target_language))
    for language in (source_language, *sorted(others, key=lambda tag: tag != "en")):
        if known := nearest(language, table):
            return language, table[known]
    return source_language, table["en"]


def _renaming(translation: str, renamed: str) -> _Renaming:
    """Find the name in a translation. If it is in another script, it is taken to be the first difference."""
    if _NAME in translation:
        return _Renaming(translation.partition(_NAME)[0], _NAME, _OTHER_NAME)
    old, new = _WORD_OR_SPACE.findall(translation), _WORD_OR_SPACE.findall(renamed)
    for kind, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        if kind == "replace":
            return _Renaming("".join(old[:start]), "".join(old[start:end]), "".join(new[first:last]))
    return _Renaming("", _NAME, _OTHER_NAME)


def _gain(engine: NmtEngine, primed: Request, renaming: _Renaming) -> float:
    """Return how much the other name gains on the sentence's own by being shown as its term.

    Whether it is then written depends on how sure the model was of its own word, which would be a matter of luck.
    """
    before, *names = renaming
    requests = (primed, replace(primed, terms=()))
    own, other, own_alone, other_alone = engine.score(
        [replace(request, prefix=before + name) for request in requests for name in names]
    )
    return (other - own) - (other_alone - own_alone)


def _says_the_same(text: str, plain: str) -> bool:
    return bool(plain) and _SHORTEST <= len(text) / len(plain) <= _LONGEST and ratio(text, plain) >= _LEAST_LIKENESS
