import json
import os
import pickle
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from dragoman.quality import flagging
from dragoman_engines.comet import CometRunner
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import no_progress
from dragoman_models import installing
from dragoman_models.catalogue import ModelKind, catalogue
from dragoman_models.comet_conversion import convert
from tests.models.mock_hub import MockHub
from tests.projects.jobs import xliff
from tests.support import json_lines, reference_python

PAIRS = [
    ("Fill the kettle with fresh water.", "Füllen Sie den Wasserkocher mit frischem Wasser."),
    ("Close the lid.", "Schließen Sie den Deckel."),
    ("The committee rejected the budget for 2024.", "Le comité a rejeté le budget de 2024."),
    ("Yes 𓀀", "はい、𓀀 ½"),
    ("Close the lid.", "Der Ausschuss hat den Haushalt gestern abgelehnt, wie er mitteilte."),
    ("Fill the kettle with fresh water and close the lid. " * 12 + "Yes.", "Füllen Sie den Wasserkocher."),
    ("Close the lid.", "Füllen Sie den Wasserkocher mit frischem Wasser. " * 20 + "Ja."),
]
TINY = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 4, "intermediate_size": 24}
TINY |= {"max_position_embeddings": 130}  # which the two longest pairs overrun
HEAD = {"hidden_sizes": [24, 12]}
KIWI = HEAD | {"input_segments": ["mt", "src"], "layer_norm": False}
MODELS = {
    "referenceless": {"class": "ReferencelessRegression", "settings": HEAD},
    "one-layer": {
        "class": "ReferencelessRegression",
        "settings": {"hidden_sizes": [16], "layer": 2, "pool": "max", "final_activation": "Sigmoid"},
    },
    "kiwi": {"class": "UnifiedMetric", "settings": KIWI, "stated": {"layer_transformation": "sparsemax_patch"}},
    "kiwi-words": {"class": "UnifiedMetric", "settings": KIWI | {"word_level_training": True, "word_layer": 0}},
    "xcomet": {
        "class": "XCOMETMetric",
        "settings": HEAD | {"word_layer": 3},
        "encoder": TINY | {"model_type": "xlm-roberta-xl"},
    },
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    python = reference_python()
    order = tmp_path_factory.mktemp("comet") / "order.json"
    models = {name: {"encoder": TINY | {"model_type": "xlm-roberta"}} | recipe for name, recipe in MODELS.items()}
    order.write_text(json.dumps({"pairs": PAIRS, "models": models}))
    script = Path(__file__).with_name("comet_reference.py")
    done = subprocess.run([python, script, order], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return order.parent


@pytest.fixture
def own_models(tmp_path, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path / "models"))


@pytest.mark.parametrize("name", MODELS)
def test_scores_and_error_spans_match_unbabel_comet(built, tmp_path, name):
    expected = json.loads((built / "results.json").read_bytes())[name]
    convert(built / name, tmp_path, no_progress, int8=False)
    estimates = [estimate for batch in CometRunner(tmp_path).estimate(PAIRS) for estimate in batch]
    assert max(expected["scores"]) - min(expected["scores"]) > 0.01
    assert [score for score, _, _ in estimates] == pytest.approx(expected["scores"], abs=0.001)
    assert any(expected["errors"] or ()) == (name in ("kiwi-words", "xcomet"))
    for (_, translation), (_, _, errors), spans in zip(PAIRS, estimates, expected["errors"] or (), strict=False):
        theirs = [(translation[span["start"] : span["end"]].strip(), span["severity"]) for span in spans]
        assert [(translation[start:end].strip(), gravity) for start, end, gravity in errors] == theirs


def test_eight_bits_change_the_scores_little(built, tmp_path):
    convert(built / "referenceless", tmp_path, no_progress)
    scores = [score for batch in CometRunner(tmp_path).estimate(PAIRS) for score, _, _ in batch]
    expected = json.loads((built / "results.json").read_bytes())["referenceless"]["scores"]
    assert scores == pytest.approx(expected, abs=0.05 * (max(expected) - min(expected)))


def test_an_added_model_scores_only_once_it_is_chosen(built, own_models, dragoman, tmp_path):
    assert "local/xcomet" in dragoman("models", "add", built / "xcomet/checkpoints/model.ckpt").stdout
    assert flagging.scorer_name() == flagging.BUILT_IN
    assert dragoman("quality", "scorer", "xcomet").stdout == "local/xcomet\n"
    units = (("", source, f"<target>{target}</target>") for source, target in PAIRS[:5])
    (tmp_path / "job.xlf").write_text(xliff(*units), encoding="utf-8")
    rows = json_lines(dragoman("check", tmp_path / "job.xlf", "--json", expect=None).stdout)
    runner = CometRunner(flagging.comet_model("xcomet").folder)
    risks = [risk for batch in runner.estimate(PAIRS[:5]) for _, risk, _ in batch]
    assert [row["risk"] for row in rows] == pytest.approx(risks, abs=0.001)
    marked = [(row["target"], it) for row in rows for it in row["findings"] if it["message"].endswith(" error.")]
    assert marked
    assert all(f"“{target[slice(*it['target_span'])]}”" in it["message"] for target, it in marked)


def test_it_is_installed_from_the_hub(built, own_models, monkeypatch):
    hub = MockHub()
    monkeypatch.setenv("HF_ENDPOINT", hub.address)
    monkeypatch.setattr("dragoman_models.installing.ensure_encoder", lambda progress: None)
    files = {name: (built / "kiwi" / name).read_bytes() for name in ("checkpoints/model.ckpt", "hparams.yaml")}
    hub.repositories = {"Unbabel/wmt22-cometkiwi-da": files, "someone/else": files}
    notices = []
    try:
        models = [installing.install(name, notify=notices.append) for name in hub.repositories]
    finally:
        hub.shutdown()
        hub.server_close()
    assert [model.kind for model in models] == [ModelKind.COMET] * 2
    assert "forbids paid work" in notices[0]
    assert flagging.scorer_name() == flagging.BUILT_IN


def test_the_catalogue_says_which_forbid_paid_work():
    free = [entry.id for entry in catalogue() if entry.kind is ModelKind.COMET and entry.commercial]
    assert free == ["Unbabel/wmt20-comet-qe-da"]


def test_a_checkpoint_that_is_cut_short_is_refused(built, own_models, tmp_path):
    folder = shutil.copytree(built / "kiwi", tmp_path / "kiwi")
    path = folder / "checkpoints/model.ckpt"
    path.write_bytes(path.read_bytes()[:-5000])
    with pytest.raises(DragomanError, match="damaged or incomplete"):
        installing.add(folder)


def test_no_code_from_a_checkpoint_runs(own_models, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    with zipfile.ZipFile(tmp_path / "model.ckpt", "w") as checkpoint:
        checkpoint.writestr("archive/data.pkl", pickle.dumps({"state_dict": {}, "callbacks": Trap()}))
    with pytest.raises(DragomanError, match="asks to run code"):
        installing.add(tmp_path / "model.ckpt")
    assert not (tmp_path / "sprung").exists()
