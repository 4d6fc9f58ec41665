"""An evaluation as JSON Lines, or as a page that needs no other file."""

from collections.abc import Iterator
from pathlib import Path

from dragoman.evaluation.results import Evaluation
from dragoman.formats.reports import as_json_lines, as_page
from dragoman.formats.saving import save_bytes


def records(evaluation: Evaluation) -> Iterator[dict[str, object]]:
    """Yield the systems, the leader first; then the failures, the verdict and the segments."""
    standings = evaluation.standings
    for standing in standings:
        system, estimates = standing.system, standing.estimates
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
        "winner": None if evaluation.winner is None else standings[evaluation.winner].system.label,
        "segments": len(evaluation.cases),
        "signatures": evaluation.signatures,
    }
    for at, case in enumerate(evaluation.cases):
        yield {
            "kind": "segment",
            "id": case.number,
            "source": case.source or None,
            "references": case.references,
            "outputs": {one.system.label: one.system.outputs[at] for one in standings},
            evaluation.metrics[0]: {one.system.label: round(one.by_segment[at], 2) for one in standings},
        }


def save_report(evaluation: Evaluation, path: Path, replace: bool = False) -> None:
    """Write the evaluation in the form that the path's extension names."""
    if path.suffix.lower() == ".jsonl":
        data = as_json_lines(records(evaluation))
    else:
        scales = {
            name: max(1, *(one.estimates[name].high for one in evaluation.standings)) for name in evaluation.metrics
        }
        data = as_page(Path(__file__).with_suffix(".html"), "Comparison of translations", it=evaluation, scales=scales)
    save_bytes(path, data, replace=replace)
