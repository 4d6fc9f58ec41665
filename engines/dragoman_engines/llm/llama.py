"""Every call into llama.cpp. Its interface changes often, so no other module touches it."""

import ctypes
import os
import re
import sys
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dragoman_engines.cuda import load_cublas
from dragoman_engines.llm.loading import UnreadableFileError
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import verbatim
from dragoman_models.folders import gpu_folder
from dragoman_models.hardware import gpus


def _import_llama() -> Any:
    """Import llama-cpp-python's plain bindings, from the CUDA build if that works."""
    if _cuda_build_works():
        sys.path.insert(0, str(gpu_folder()))
    api = import_module("llama_cpp.llama_cpp")
    ggml = import_module("llama_cpp._ggml")
    # The desktop build has a library for each generation of processor. Left to itself, llama.cpp would look for them
    # beside Python and in the current folder, which may be a client's.
    if not ggml.libggml.ggml_backend_reg_count():
        ggml.libggml.ggml_backend_load_all_from_path(os.fsencode(ggml.libggml_base_path))
    if not ggml.libggml.ggml_backend_reg_count():
        raise DragomanError("engines.llama-other-processor", folder=ggml.libggml_base_path)
    return api


def _cuda_build_works() -> bool:
    """Tell whether the CUDA build loads. It needs NVIDIA's driver even for that, and is slower on a CPU."""
    library = min(gpu_folder().glob("llama_cpp/lib/*ggml-cuda*"), default=None)
    if not library or not gpus() or load_cublas():
        return False
    try:
        ctypes.CDLL(str(library))
    except OSError:
        return False
    return True


# Left to spin for as long as they like, OpenMP's threads are many times slower when anything else wants a core.
os.environ.setdefault("GOMP_SPINCOUNT", "10000")
api = _import_llama()

Logits = NDArray[np.float32]

MOST_ROWS = 512
MOST_OUTPUTS = 128  # each takes four bytes for every token of the vocabulary

_LOG_ERROR = 4
_FILE_FAULT = re.compile(r"corrupt|unknown (model arch|pre-tok)|failed to read|not found in model|missing tensor")
_errors: list[str] = []


class BatchRow(NamedTuple):
    sequence: int
    position: int
    token: int
    wants_logits: bool


def can_use_gpu() -> bool:
    _start()
    return bool(api.llama_supports_gpu_offload())


class LlamaModel:
    def __init__(self, path: Path, gpu_layers: int = 0, *, weights: bool = True) -> None:
        _start()
        parameters = api.llama_model_default_params()
        parameters.n_gpu_layers, parameters.vocab_only = gpu_layers, not weights
        self.handle = _checked(api.llama_model_load_from_file(os.fsencode(path), parameters))
        self._vocabulary = api.llama_model_get_vocab(self.handle)
        self.vocabulary_size: int = api.llama_vocab_n_tokens(self._vocabulary)
        self.bos: int = api.llama_vocab_bos(self._vocabulary)
        self.eos: int = api.llama_vocab_eos(self._vocabulary)
        self.adds_bos = bool(api.llama_vocab_get_add_bos(self._vocabulary))
        self.piece = cache(self._piece)
        self.is_control = cache(self._is_control)

    @property
    def is_recurrent(self) -> bool:
        """Whether it keeps a running state, which can be neither shared in part nor wound back."""
        return bool(api.llama_model_is_recurrent(self.handle) or api.llama_model_is_hybrid(self.handle))

    @property
    def chat_template(self) -> str:
        return bytes(api.llama_model_chat_template(self.handle, None) or b"").decode(errors="replace")

    def setting(self, key: str) -> str:
        value = ctypes.create_string_buffer(256)
        api.llama_model_meta_val_str(self.handle, key.encode(), value, len(value))
        return value.value.decode(errors="replace")

    def dimension(self, name: str) -> int:
        """Return a number of the architecture, such as block_count, or 0 if the file has none."""
        value = self.setting(f"{self.setting('general.architecture')}.{name}")
        return int(value) if value.isdigit() else 0

    def tokens(self, text: str) -> list[int]:
        """Tokenise a text. Whatever spells a control token becomes that token."""
        data = text.encode(errors="replace")
        found = (api.llama_token * (len(data) + 8))()
        return list(found[: api.llama_tokenize(self._vocabulary, data, len(data), found, len(found), False, True)])

    def text(self, tokens: Sequence[int]) -> str:
        return b"".join(self.piece(token) for token in tokens if token >= 0).decode(errors="replace")

    def close(self) -> None:
        api.llama_model_free(self.handle)

    def _piece(self, token: int) -> bytes:
        piece = ctypes.create_string_buffer(512)
        return piece[: api.llama_token_to_piece(self._vocabulary, token, piece, len(piece), 0, True)]  # type: ignore[return-value]

    def _is_control(self, token: int) -> bool:
        marked = api.llama_vocab_is_control(self._vocabulary, token) or api.llama_vocab_is_eog(self._vocabulary, token)
        # Some Hy-MT files mark the dollar sign as the end of the text.
        return bool(marked) and len(self.piece(token).decode(errors="replace")) != 1


class LlamaContext:
    """One cache of attention states, which many sequences share."""

    def __init__(self, model: LlamaModel, capacity: int, sequences: int, threads: int, *, on_gpu: bool) -> None:
        parameters = api.llama_context_default_params()
        parameters.n_ctx, parameters.n_seq_max = capacity, sequences
        parameters.n_batch = parameters.n_ubatch = MOST_ROWS
        parameters.n_outputs_max = MOST_OUTPUTS
        parameters.n_threads = parameters.n_threads_batch = threads
        parameters.offload_kqv = parameters.op_offload = on_gpu
        # Otherwise each sequence has only its share of the cache, and copying part of one aborts the process.
        parameters.kv_unified = True
        self.model, self.capacity, self.sequences, self.on_gpu = model, capacity, sequences, on_gpu
        self._handle = _checked(api.llama_init_from_model(model.handle, parameters))
        self._memory = api.llama_get_memory(self._handle)
        self._batch = api.llama_batch_init(MOST_ROWS, 0, 1)

    def decode(self, rows: Sequence[BatchRow]) -> None:
        batch = self._batch
        batch.n_tokens = len(rows)
        for index, row in enumerate(rows):
            batch.seq_id[index][0], batch.pos[index], batch.token[index], batch.logits[index] = row
            batch.n_seq_id[index] = 1
        _checked(api.llama_decode(self._handle, batch) == 0)

    def logits(self, row: int) -> Logits:
        """Return the logits of a row of the last decode. They are valid until the next."""
        return np.ctypeslib.as_array(api.llama_get_logits_ith(self._handle, row), (self.model.vocabulary_size,))

    def share(self, source: int, target: int, length: int) -> None:
        api.llama_memory_seq_cp(self._memory, source, target, 0, length)

    def cut(self, sequence: int, length: int) -> None:
        _checked(api.llama_memory_seq_rm(self._memory, sequence, length or -1, -1))


@cache
def _start() -> Any:
    def log(level: int, text: bytes, _: object) -> None:
        if level == _LOG_ERROR:
            _errors.append(text.decode(errors="replace").strip())

    callback = api.llama_log_callback(log)
    api.llama_log_set(callback, None)
    api.llama_backend_init()
    return callback  # the cache keeps it alive


def _checked(result: Any) -> Any:
    """Return the result of a call into llama.cpp or, if the call failed, raise the first error that it logged."""
    logged = _errors.copy()
    _errors.clear()
    if result:
        return result
    if not logged:
        raise DragomanError("engines.llama-silent")
    cause = verbatim(re.sub(r"^\w+: (error loading model: )?", "", logged[0]))
    raise UnreadableFileError(cause) if _FILE_FAULT.search(cause) else DragomanError(cause)
