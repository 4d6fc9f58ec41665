"""The results of probes, kept in a small file for each model and direction.

They lie in the model's folder or, where that is read-only, in the user's own.
"""

import json
from contextlib import suppress
from pathlib import Path

from dragoman_engines.contract import Ability
from dragoman_engines.nmt.engine import NmtEngine
from dragoman_engines.nmt.probing import ProbeResult, probe
from dragoman_engines.stand_ins import STYLES
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress, no_progress
from dragoman_models.catalogue import nearest
from dragoman_models.folders import home_folder
from dragoman_models.installed import PROBES, InstalledModel, folder_name

# Raise it when the probe changes, or the way in which a model is shown examples. Every model is then probed again.
_VERSION = 1


def probed(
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
