"""Eight bits agree with float32 on this processor, and on one whose int8 sums saturate."""

import platform
import shutil
import subprocess
import sys

import numpy as np
import pytest

from dragoman_engines import onnx_session
from dragoman_engines.encoded_text import unit
from dragoman_models.comet_graph import _GraphInBlocks
from dragoman_models.installing import ensure_encoder
from dragoman_models.onnx_graph import Graph
from tests.engines import arithmetic

QEMU = shutil.which("qemu-x86_64")


@pytest.fixture
def folders(t5_small, tmp_path):
    """Beside the real models, a layer of each kind whose every weight is as large as eight bits hold."""
    weight = np.repeat([[1.0], [-1.0]], 16, axis=0) * np.ones(arithmetic.WIDTH)
    for name, kind in {"layer": Graph, "comet_layer": _GraphInBlocks}.items():
        with kind(tmp_path / f"{name}.onnx", int8=True) as graph:
            values = graph.input("values", np.float32, [1, "length", arithmetic.WIDTH])
            graph.finish({"sums": graph.linear(values, weight, np.zeros(len(weight)))})
    return tmp_path, ensure_encoder(), t5_small.folder


def disagreeing(found, folders, monkeypatch):
    """The mean cosines to float32 that are too low."""

    def in_floats(path):
        return onnx_session._open(path.with_suffix(".cuda.onnx"), "CPUExecutionProvider")

    monkeypatch.setattr(onnx_session, "_open_on_gpu", in_floats)
    exact = arithmetic.computed(*folders, "float32")
    exact["comet_layer"] = exact["layer"]  # its graph for CUDA is in eight bits too
    cosines = {name: float((unit(found[name]) * unit(rows)).sum(axis=1).mean()) for name, rows in exact.items()}
    return {name: cosine for name, cosine in cosines.items() if not cosine >= 0.99}


def test_on_this_processor(folders, monkeypatch):
    assert disagreeing(arithmetic.computed(*folders), folders, monkeypatch) == {}


@pytest.mark.skipif(not QEMU or platform.machine() != "x86_64", reason="it needs qemu-user, on x86-64 Linux")
def test_on_a_processor_with_avx2_and_no_vnni(folders, monkeypatch):
    command = [QEMU, "-cpu", "Haswell", sys.executable, "-P", arithmetic.__file__, *folders]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    with np.load(folders[0] / "computed.npz") as found:
        assert disagreeing(found, folders, monkeypatch) == {}
