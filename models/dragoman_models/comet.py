"""The files of a converted COMET model, which both its conversion and its runner know."""

from dataclasses import dataclass

DESIGN = "comet.json"
GRAPH = "comet.onnx"  # tokens to a score or, where texts are read apart, to a text's meaning
ESTIMATOR = "estimator.onnx"  # two meanings to a score
ENCODER_WEIGHTS = "encoder.model."


@dataclass(frozen=True)
class CometDesign:
    """What running the graphs takes."""

    reads_apart: bool  # source and translation are encoded one by one, and not as one sequence
    counts_errors: bool
    is_standard_score: bool  # in standard deviations from the average, and not from 0 to 1
    most_tokens: int
    gravities: list[str]  # of error spans; none where the model marks no words
