"""The risk model: the encoder's upper layers, adapted to read a source and its translation together, and a head.

The package holds only what was trained (see training/). It is merged with the installed encoder's weights, once.
"""

import shutil
import tempfile
import zlib
from pathlib import Path

TRAINED = Path(__file__).with_name("risk.safetensors")
_GRAPH = "risk.onnx"


def ensure_risk_graph(encoder: Path) -> Path:
    """Its name follows the trained part, so a new release builds its own, with no download."""
    folder = encoder / f"risk-{zlib.crc32(TRAINED.read_bytes()):08x}"
    if not folder.exists():
        # The onnx package takes longer to import than the model takes to load.
        from dragoman_models.risk_graph import build_risk_graph

        staging = Path(tempfile.mkdtemp(prefix=".risk-", dir=encoder))
        try:
            (staging / folder.name).mkdir()
            build_risk_graph(encoder, TRAINED, staging / folder.name / _GRAPH)
            (staging / folder.name).rename(folder)
        except OSError:
            # Another process may have got there first.
            if not folder.exists():
                raise
        finally:
            shutil.rmtree(staging)
    return folder / _GRAPH
