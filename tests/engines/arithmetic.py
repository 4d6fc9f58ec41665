"""What each int8 runtime computes. Run as a program, under an emulator, it saves that in the folder it is given.

An emulator does not follow into a worker, so the runners are called in this process.
"""

import sys
from pathlib import Path

import ctranslate2
import numpy as np

from dragoman_engines.encoder import Encoder
from dragoman_engines.judging import judge_pair
from dragoman_engines.onnx_session import OnnxSession

TEXTS = ["Always disconnect the appliance from the mains prior to cleaning.", "Ziehen Sie den Stecker.", "请输入密码。"]
PIECES = ["▁translate", "▁English", "▁to", "▁German", ":", "▁The", "▁house", "▁is", "▁small", ".", "</s>"]
WIDTH = 128


def computed(folder, encoder_folder, t5_folder, compute_type="int8"):
    """Rows of numbers, by what computed them."""
    encoder = Encoder(encoder_folder)
    readings = [encoder.read(text) for text in TEXTS]
    judgement = judge_pair(encoder._risk_model, *readings[:2])
    translator = ctranslate2.Translator(str(t5_folder), compute_type=compute_type, intra_threads=1)
    (result,) = translator.translate_batch([PIECES], beam_size=1, max_decoding_length=1, return_logits_vocab=True)
    logits = np.array(result.logits[0][0])
    values = {"values": np.linspace(-1, 1, 8 * WIDTH, dtype=np.float32).reshape(1, 8, WIDTH)}
    return {
        "words": np.concatenate([reading.states for reading in readings]),
        "meaning": np.array([encoder._meaning(reading) for reading in readings]),
        "risk": np.r_[judgement.risk, judgement.faults, judgement.omitted, judgement.wrong][None],
        "nmt": np.where(abs(logits) < 1e6, logits - np.median(logits), 0)[None],  # without those that are ruled out
        **{path.stem: OnnxSession(path).run(values)[0].reshape(1, -1) for path in folder.glob("*layer.onnx")},
    }


if __name__ == "__main__":
    folders = list(map(Path, sys.argv[1:]))
    np.savez(folders[0] / "computed.npz", **computed(*folders))
