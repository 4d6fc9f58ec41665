"""How much of the machine a local LLM takes, and how it makes do with less."""

from typing import NamedTuple

from dragoman_messages.errors import DragomanError
from dragoman_models.hardware import Gpu

_GPU_RESERVE = 900 << 20  # for the driver, a step's working memory and the desktop


class UnreadableFileError(DragomanError):
    """The file is damaged, or too new for this llama.cpp, so that trying with less memory is of no use."""


class MemoryPlan(NamedTuple):
    capacity: int  # tokens in the cache
    sequences: int
    gpu_share: float  # of the layers that should fit


# Each is tried when the one before has crashed or run out of memory.
MEMORY_PLANS = (MemoryPlan(8192, 32, 1.0), MemoryPlan(4096, 8, 0.6), MemoryPlan(2048, 1, 0.0))


def gpu_layers(layers: int, weight_bytes: int, cache_bytes: int, gpus: list[Gpu]) -> int:
    """Count the layers that fit, with the output layer. Metal and Vulkan do not tell their memory, so all are tried."""
    if not gpus:
        return layers + 1
    free = sum(max(0, gpu.free - _GPU_RESERVE) for gpu in gpus)
    return min(layers + 1, free * (layers + 1) // (weight_bytes + cache_bytes))
