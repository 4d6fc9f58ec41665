"""An evaluation as JSON Lines, or as a page that needs no other file."""

from collections.abc import Iterator
from pathlib import Path

from dragoman.evaluation.results import Evaluation
from dragoman.formats.reports import as_json_lines, as_page
from dragoman.formats.saving import save_bytes


def records(evaluation: Evaluation) -> Iterator[dict[str, object]]:
    """Yield the systems, the leader first; then the failures, the verdict and the segments."""
    ranking = evaluation.ranking
    for scores in ranking:
        system, estimates = scores.system, scores.estimates
        run = {name: getattr(system, name) for name in ("models", "adapted", "words_per_second", "loading_seconds")}
        yield {
            "kind": "system",
            "system": system.label,
            **{metric: estimate.value for metric, estimate in estimates.items()},
            "intervals": {metric: [estimate.low, estimate.high] for metric, estimate in estimates.items()},
            "p": {metric: estimate.p for metric, estimate in estimates.items()},
            **(run if system.models else {}),
        }
    for label, cause in evaluation.failures.items():
        yield {"kind": "failure", "system": label, "message": cause}
    yield {
        "kind": "verdict",
        "verdict": evaluation.verdict,
        "winner": None if evaluation.winner is None else ranking[evaluation.winner].system.label,
        "segments": len(evaluation.segments),
        "signatures": evaluation.signatures,
    }
    for at, segment in enumerate(evaluation.segments):
        yield {
            "kind": "segment",
            "id": segment.number,
            "source": segment.source or None,
            "references": segment.references,
            "outputs": {one.system.label: one.system.outputs[at] for one in ranking},
            evaluation.metrics[0]: {one.system.label: round(one.by_segment[at], 2) for one in ranking},
        }


def save_report(evaluation: Evaluation, path: Path, replace: bool = False) -> None:
    """Write the evaluation in the form that the path's extension names."""
    if path.suffix.lower() == ".jsonl":
        data = as_json_lines(records(evaluation))
    else:
        ranking = evaluation.ranking
        scales = {metric: max(1, *(one.estimates[metric].high for one in ranking)) for metric in evaluation.metrics}
        data = as_page(Path(__file__).with_suffix(".html"), "Comparison of translations", it=evaluation, scales=scales)
    save_bytes(path, data, replace=replace)
