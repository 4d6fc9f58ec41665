"""Loading a model into CTranslate2, on the GPU where that works."""

import os
from typing import Any

import ctranslate2

from dragoman_engines.cuda import load_cublas
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify
from dragoman_models import hardware
from dragoman_models.families import END, family_of
from dragoman_models.installed import InstalledModel


def on_cpu(model: InstalledModel) -> Any:
    # Replicas with one thread each are fastest, but each has batches of its own in memory.
    cores = hardware.cores()
    replicas = max(1, min(cores, 8) if model.size < 1 << 30 else cores // 4)
    try:
        return _load(model, device="cpu", compute_type="int8", inter_threads=replicas, intra_threads=cores // replicas)
    except (RuntimeError, ValueError) as error:
        raise model.damaged(Message("models.file-unreadable", name="model.bin")) from error


def on_gpu(model: InstalledModel, notify: Notify) -> Any:
    """Load the model onto the GPU. Return None if there is none, or if it fails."""
    if not ctranslate2.get_cuda_device_count():
        return None
    try:
        load_cublas()
        wanted = ["int8_bfloat16" if family_of(model.family).overflows_float16 else "int8_float16", "int8_float32"]
        usable = ctranslate2.get_supported_compute_types("cuda")
        translator = _load(model, device="cuda", compute_type=next((t for t in wanted if t in usable), "float32"))
        # A missing library shows only at the first multiplication.
        translator.translate_batch([["▁a", END]], max_decoding_length=2)
    except (RuntimeError, ValueError, OSError) as error:
        notify(without_gpu(error))
        return None
    return translator


def without_gpu(error: BaseException | None) -> Message:
    """Tell why translation goes on without the GPU."""
    cause = str(error).partition("\n")[0].rstrip(".")
    return Message("engines.gpu-lacks-cublas" if "cublas" in str(error).lower() else "engines.gpu-failed", cause=cause)


def _load(model: InstalledModel, **options: object) -> Any:
    return ctranslate2.Translator(os.fsencode(model.folder), **options)
