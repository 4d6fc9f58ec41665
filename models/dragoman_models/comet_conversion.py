"""Converting a reference-free COMET checkpoint: wmt20-comet-qe-da, CometKiwi, xCOMET and their like."""

import json
import re
import shutil
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Progress
from dragoman_models.catalogue import ENCODER
from dragoman_models.checkpoints import Checkpoint
from dragoman_models.comet import DESIGN, ENCODER_WEIGHTS, CometDesign
from dragoman_models.comet_graph import write_graphs
from dragoman_models.encoder import CONFIG, VOCABULARY
from dragoman_models.installed import find_installed
from dragoman_models.layouts import COMET_SETTINGS, COMET_WEIGHTS, comet_checkpoint, read_settings

# What unbabel-comet assumes for a setting that a checkpoint lacks.
_DEFAULTS: dict[str, dict[str, Any]] = {
    "referenceless": {"layer_transformation": "softmax", "layer_norm": True},
    "unified": {"layer_transformation": "sparsemax", "layer_norm": True, "word_layer": 24},
    "xcomet": {"layer_transformation": "sparsemax", "layer_norm": False, "word_layer": 36},
}
_MODEL_TYPES = {"XLM-RoBERTa": "xlm-roberta", "XLM-RoBERTa-XL": "xlm-roberta-xl"}
# The one thing about an encoder that its weights do not show, by its width.
_HEADS = {768: 12, 1024: 16, 2560: 32, 4096: 32}
_XLM_R_PIECES = 250_002


def convert(source: Path, target: Path, progress: Progress, int8: bool = True) -> None:
    """Convert a COMET folder or its .ckpt file into an empty folder."""
    if not (path := comet_checkpoint(source)):
        raise DragomanError("models.file-absent", name=COMET_WEIGHTS)
    folder = path.parent.parent if path.parent.name == "checkpoints" else path.parent
    weights = Checkpoint(path)
    try:
        kind, settings = _settings(weights, folder)
        backbone = _backbone(folder, str(settings.get("pretrained_model", "")))
        config = _config(weights, settings["encoder_model"], read_settings(backbone / CONFIG))
        _copy_vocabulary(backbone, config["vocab_size"], target)
        marks_words = "hidden2tag.weight" in weights
        gravities = ["minor", "major", "critical"][: weights.shape("hidden2tag.weight")[0] - 1] if marks_words else []
        is_standard_score = kind == "referenceless" and str(settings.get("final_activation")).title() != "Sigmoid"
        most_tokens = config["max_position_embeddings"] - 2
        design = CometDesign(kind == "referenceless", kind == "xcomet", is_standard_score, most_tokens, gravities)
        write_graphs(weights, settings, config, design, target, int8, progress)
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise DragomanError("models.comet-incomplete", cause=f"{error!r:.100}") from error
    (target / DESIGN).write_text(json.dumps(asdict(design)), encoding="utf-8")


def _settings(weights: Checkpoint, folder: Path) -> tuple[str, dict[str, Any]]:
    """Return the model's kind and settings. As in unbabel-comet, hparams.yaml gives only the class and one patch."""
    path = folder / COMET_SETTINGS
    beside = path.read_text("utf-8", "replace") if path.is_file() else ""
    if "estimator.ff.0.weight" not in weights:
        raise DragomanError("models.comet-without-estimator")
    inputs, width = (weights.shape(name)[1] for name in ("estimator.ff.0.weight", _name("embeddings.word_embeddings")))
    if inputs not in (width, 4 * width) or "src" not in weights.settings.get("input_segments", ["src"]):
        raise DragomanError("models.comet-needs-reference")
    stated = re.search(r"^class_identifier: *['\"]?(\w+)", beside, re.MULTILINE)
    is_xcomet = (stated[1] if stated else weights.settings.get("class_identifier")) == "xcomet_metric"
    kind = "xcomet" if is_xcomet else "unified"
    if inputs > width:
        kind = "referenceless"
    settings = {"encoder_model": "XLM-RoBERTa-XL" if is_xcomet else "XLM-RoBERTa"} | _DEFAULTS[kind] | weights.settings
    settings["layer"] = settings.get("layer" if kind == "referenceless" else "sent_layer", "mix")
    if re.search(r"^layer_transformation: *['\"]?sparsemax_patch", beside, re.MULTILINE):
        settings["layer_transformation"] = "softmax"  # CometKiwi 22 was trained with it by mistake
    return kind, settings


def _backbone(folder: Path, name: str) -> Path:
    """Find the folder with the encoder's configuration and vocabulary, if they are anywhere on this machine."""
    # Even looking at a network share would be a connection that nobody asked for.
    named = [] if re.match(r"[/\\]{2}", name) else [folder / name]
    if re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name):
        from huggingface_hub import try_to_load_from_cache

        if isinstance(cached := try_to_load_from_cache(name, VOCABULARY), str):
            named.append(Path(cached).parent)
    return next((place for place in (folder, *named) if (place / VOCABULARY).is_file()), folder)


def _config(weights: Checkpoint, encoder: str, stated: Mapping[str, Any]) -> dict[str, Any]:
    if encoder not in _MODEL_TYPES:
        raise DragomanError("models.comet-other-encoder", encoder=encoder)
    pieces, width = weights.shape(_name("embeddings.word_embeddings"))
    if not (heads := stated.get("num_attention_heads") or _HEADS.get(width)):
        raise DragomanError("models.comet-unusual-size", config=CONFIG, vocabulary=VOCABULARY)
    layers = {found[1] for name in weights if (found := re.match(rf"{ENCODER_WEIGHTS}encoder\.layer\.(\d+)", name))}
    return {
        "model_type": _MODEL_TYPES[encoder],
        "vocab_size": pieces,
        "hidden_size": width,
        "num_hidden_layers": len(layers),
        "num_attention_heads": heads,
        "max_position_embeddings": weights.shape(_name("embeddings.position_embeddings"))[0],
        "hidden_act": stated.get("hidden_act", "gelu"),
        "layer_norm_eps": stated.get("layer_norm_eps", 1e-5),
        "pad_token_id": 1,
    }


def _copy_vocabulary(backbone: Path, pieces: int, target: Path) -> None:
    """Copy the vocabulary, which a checkpoint lacks. XLM-R's is also that of Dragoman's own encoder."""
    if not (backbone / VOCABULARY).is_file():
        if pieces < _XLM_R_PIECES:
            raise DragomanError("models.comet-lacks-vocabulary", vocabulary=VOCABULARY)
        if not (encoder := find_installed(ENCODER)):
            raise DragomanError("models.comet-lacks-encoder", vocabulary=VOCABULARY, encoder=ENCODER)
        backbone = encoder.checked().folder
    shutil.copyfile(backbone / VOCABULARY, target / VOCABULARY)


def _name(layer: str) -> str:
    return f"{ENCODER_WEIGHTS}{layer}.weight"
