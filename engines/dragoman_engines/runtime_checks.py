"""Checking that each runtime loads. This runs in a worker process, as a broken runtime may well crash."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from dragoman_engines import cuda
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify
from dragoman_models.hardware import gpus

_VECTOR_INSTRUCTIONS = re.compile(r"\b(SSSE3|AVX\w*|AMX\w*|NEON|SVE|DOTPROD) = 1")


class RuntimeReport(NamedTuple):
    build: str
    on_gpu: bool  # as far as can be told without a model
    lacks: list[str]  # what keeps it off an NVIDIA card


class RuntimeChecks:
    def __init__(self, notify: Notify) -> None:
        self._has_card = bool(gpus())

    def ctranslate2(self) -> RuntimeReport:
        import ctranslate2

        lacks = cuda.load_cublas() if self._has_card else []
        return RuntimeReport(ctranslate2.__version__, bool(ctranslate2.get_cuda_device_count()) and not lacks, lacks)

    def llama(self) -> RuntimeReport:
        from dragoman_engines.llm import llama

        on_gpu = llama.can_use_gpu()
        import llama_cpp

        instructions = _VECTOR_INSTRUCTIONS.findall(llama_cpp.llama_print_system_info().decode())
        code = "engines.llama-build" if instructions else "engines.llama-build-plain"
        build = Message(code, version=llama_cpp.__version__, instructions=" ".join(instructions))
        lacks: list[str] = [Message("engines.cuda-build")] if self._has_card and not on_gpu else []
        return RuntimeReport(build, on_gpu, lacks)

    def onnx(self, encoder_graph: Path | None) -> RuntimeReport:
        """Run the encoder or, without it, a tiny graph of the same operations."""
        import numpy as np
        import onnxruntime

        from dragoman_engines.onnx_session import OnnxSession

        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            session = OnnxSession(encoder_graph or _tiny_graph(Path(folder, "tiny.onnx")))
            if not np.isfinite(session.run({"tokens": np.array([[0, 5, 2]], np.int64)})[0]).all():
                raise ArithmeticError("its results are not numbers")
        lacks = cuda.load_for_onnx() if self._has_card and not session.on_gpu else []
        return RuntimeReport(onnxruntime.__version__, session.on_gpu, lacks)


def _tiny_graph(path: Path) -> Path:
    import numpy as np

    from dragoman_models.onnx_graph import Graph

    with Graph(path, int8=True) as graph:
        states = graph.lookup(np.eye(8), graph.input("tokens", np.int64, [1, "length"]))
        graph.finish({"states": graph.linear(states, np.eye(8), np.zeros(8))})
    return path
