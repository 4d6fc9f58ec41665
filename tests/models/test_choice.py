"""Choice, download and install against a mock Hub. The weights are stand-ins; test_command.py has real ones."""

import json
import random
import threading
import tomllib

import pytest

from dragoman_messages.errors import Cancelled, DragomanError
from dragoman_messages.message import Front, word
from dragoman_models import choice, hardware, installing
from dragoman_models.catalogue import ENCODER, ModelKind, catalogue, find_entry
from dragoman_models.installed import DESCRIPTION, installed_models, remove
from dragoman_models.languages import base_language, find_language
from tests.support import ROOT, T5_BASE, T5_SMALL

OPUS = "Helsinki-NLP/opus-mt-"
QUICKMT = "quickmt/quickmt-"
MADLAD = "Nextcloud-AI/madlad400-3b-mt-ct2-int8"
SENTENCES = tomllib.loads((ROOT / "models/dragoman_models/trial.toml").read_text(encoding="utf-8"))
WEIGHTS = random.Random(0).randbytes(400_000)


def files(*tokens):
    vocabulary = json.dumps(["</s>", "<unk>", *tokens]).encode()
    return {"config.json": b"{}", "model.bin": WEIGHTS, "shared_vocabulary.json": vocabulary, "source.spm": b"pieces"}


def sound(model, sentence, source, target):
    return SENTENCES[base_language(target)]


def in_terminal(message):
    return word(message, Front.TERMINAL)


def route(source, target, *wanted, trial=sound, **options):
    notices = []
    legs = choice.route(source, target, wanted, trial, notify=notices.append, **options)
    return [leg.model.id for leg in legs], "\n".join(map(in_terminal, notices))


def test_the_catalogue_is_well_formed():
    assert len({entry.id for entry in catalogue()}) == len(catalogue())
    for entry in catalogue():
        assert entry.size > 1e8
        assert entry.licence != "unknown"
        assert len(entry.revision) in (0, 40)
        assert entry.revision or not entry.sha256, entry.id
        assert all(find_language(tag) for tag in entry.sources + entry.targets), entry.id
        assert entry.commercial == (entry.family != "tower") or entry.kind is ModelKind.COMET


@pytest.mark.parametrize(
    ("source", "target", "first"),
    [
        ("en-GB", "de-AT", [f"{OPUS}en-de"]),
        ("en", "fr", [f"{OPUS}tc-big-en-fr"]),
        ("en", "no", [f"{OPUS}tc-big-en-gmq"]),
        ("de", "fr", [f"{OPUS}de-fr"]),
        ("ja", "it", [f"{QUICKMT}ja-en", f"{OPUS}tc-big-en-it"]),
        ("zh-TW", "en", [f"{OPUS}zh-en"]),
        ("zh-CN", "en", [f"{QUICKMT}zh-en"]),
        ("en", "zh-CN", [f"{QUICKMT}en-zh"]),
        ("en", "zh-TW", [f"{OPUS}en-zh"]),
        ("en", "ja", [f"{QUICKMT}en-ja"]),
        ("de", "ko", [f"{OPUS}de-en", f"{QUICKMT}en-ko"]),
        ("en", "sw", [MADLAD]),
    ],
)
def test_what_would_be_downloaded_is_known_without_the_network(hub, source, target, first):
    assert [entry.id for entry in choice.downloads(source, target)] == [*first, ENCODER]
    assert hub.requests == []


def test_a_small_machine_is_not_given_a_large_model(hub, monkeypatch):
    monkeypatch.setattr(hardware, "memory", lambda: 4 << 30)
    assert [entry.id for entry in choice.downloads("en", "sw")] == ["facebook/m2m100_418M", ENCODER]


@pytest.mark.parametrize(
    ("memory", "graphics", "model"),
    [
        (7.6, 0, "1.8B-GGUF:Q4_K_M"),
        (16, 4, "1.8B-GGUF:Q8_0"),
        (16, 8, "7B-GGUF:Q4_K_M"),
        (32, 24, "30B-A3B-GGUF:Q4_K_M"),
    ],
)
def test_the_suggested_llm_fits_the_machine(monkeypatch, memory, graphics, model):
    monkeypatch.setattr(hardware, "memory", lambda: memory * 2**30)
    monkeypatch.setattr(hardware, "gpus", lambda: [hardware.Gpu("card", graphics << 30, 0)])
    monkeypatch.setattr("platform.system", lambda: "Linux")
    assert choice.suggested_llm("en", "de").id == f"tencent/Hy-MT3-{model}"


@pytest.mark.parametrize(
    ("processor", "memory", "model"),
    [
        ("arm64", 8, "1.8B-GGUF:Q4_K_M"),
        ("arm64", 16, "7B-GGUF:Q4_K_M"),
        ("arm64", 24, "7B-GGUF:Q4_K_M"),
        ("arm64", 64, "30B-A3B-GGUF:Q4_K_M"),
        ("x86_64", 64, "1.8B-GGUF:Q8_0"),
    ],
)
def test_apple_silicon_counts_as_a_gpu_for_llms_alone(monkeypatch, processor, memory, model):
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    monkeypatch.setattr("platform.machine", lambda: processor)
    monkeypatch.setattr("shutil.which", lambda program: None)
    monkeypatch.setattr(hardware, "memory", lambda: memory << 30)
    assert choice.suggested_llm("en", "de").id == f"tencent/Hy-MT3-{model}"
    assert hardware.gpus() == []  # which CUDA is tried on


@pytest.mark.parametrize("status", [401, 403, 404])
def test_refusals_lead_down_the_ranking_to_t5(hub, status):
    hub.default_status = status
    with pytest.raises(DragomanError, match="No model could be had for English to German"):
        route("en", "de")
    assert hub.asked_for() == [
        f"{OPUS}en-de",
        MADLAD,
        "facebook/m2m100_1.2B",
        "facebook/m2m100_418M",
        T5_BASE,
        T5_SMALL,
    ]


def test_the_better_model_is_named_on_every_run_without_the_network(hub):
    hub.repositories[f"{OPUS}en-fr"] = files()
    ids, notices = route("en", "fr")
    assert ids == [f"{OPUS}en-fr"]
    assert f"The Hub refused {OPUS}tc-big-en-fr (403)" in notices
    hub.requests.clear()
    ids, notices = route("en", "fr")
    assert ids == [f"{OPUS}en-fr"]
    assert f"dragoman models install {OPUS}tc-big-en-fr" in notices
    assert hub.requests == []
    assert choice.downloads("en", "fr") == []


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_failing_hub_is_no_reason_to_take_a_worse_model(hub, status):
    hub.repositories = {f"{OPUS}tc-big-en-fr": status, f"{OPUS}en-fr": files()}
    with pytest.raises(DragomanError, match=f"could not be downloaded: the Hub answered {status}"):
        route("en", "fr")
    assert hub.asked_for() == [f"{OPUS}tc-big-en-fr"]


def test_no_network_is_an_error_that_names_the_way_on(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(DragomanError, match=r"opus-mt-en-de could not be downloaded.*add the model from a file"):
        route("en", "de")


def test_two_legs_go_through_english_and_none_is_fetched_in_vain(hub):
    hub.repositories = {f"{OPUS}ja-en": files()}
    with pytest.raises(DragomanError):
        route("ja", "it")
    assert hub.sent == 0
    hub.repositories[f"{OPUS}en-it"] = files()
    legs = choice.route("ja", "it", [], sound)
    assert [(leg.source_language, leg.target_language) for leg in legs] == [("ja", "en"), ("en", "it")]


def test_consent_is_asked_for_each_model_before_the_hub_hears_of_it(hub):
    hub.repositories[f"{OPUS}en-fr"] = files()
    asked = []
    with pytest.raises(Cancelled):
        route("en", "fr", consent=lambda entries: asked.append(list(map(str, entries))) or len(asked) == 1)
    assert asked[1] == [f"{OPUS}en-fr (300 MB, CC-BY-4.0 or Apache-2.0)", f"{ENCODER} (476 MB, Apache-2.0)"]
    assert not any("/opus-mt-en-fr/" in path for _, path, _ in hub.requests)


@pytest.mark.parametrize(
    ("model", "tokens", "target", "told"),
    [
        ("tc-big-en-pt", [">>por<<", ">>pob<<"], "pt-BR", False),
        ("tc-big-en-pt", [">>por<<", ">>pob<<"], "pt-PT", False),
        ("tc-big-en-pt", [">>por<<"], "pt-BR", True),
        ("en-zh", [">>cmn_Hans<<", ">>cmn_Hant<<"], "zh-TW", False),
        ("en-zh", [">>cmn_Hans<<", ">>cmn_Hant<<"], "zh-CN", False),
        ("en-zh", [">>cmn_Hans<<"], "zh-Hant", True),
        ("en-de", [], "de-DE", False),
        ("en-de", [], "de-CH", True),
    ],
)
def test_a_variant_is_honoured_or_the_user_is_told(hub, model, tokens, target, told):
    hub.repositories[OPUS + model] = files(*tokens)
    assert ("cannot be asked for" in route("en", target)[1]) == told


@pytest.mark.parametrize(
    "written", ["", "de de de de de de de de de de de", SENTENCES["en"], "Le chat dort sur la table."]
)
def test_a_model_that_writes_nonsense_is_not_installed(hub, models, written):
    hub.repositories = {f"{OPUS}tc-big-en-fr": files(), f"{OPUS}en-fr": files()}
    ids, notices = route("en", "fr", trial=lambda model, *rest: written if "big" in model.id else sound(model, *rest))
    assert ids == [model.id for model in installed_models()] == [f"{OPUS}en-fr"]
    assert "writes nonsense" in notices
    assert len(list(models.rglob("model.bin"))) == 1


def test_an_interrupted_install_shows_nothing_and_resumes(hub, models):
    hub.repositories[f"{OPUS}en-de"] = files()
    hub.cut_after = 150_000

    def stop_early(task, done, total):
        if done >= 150_000:
            raise Cancelled

    with pytest.raises(Cancelled):
        installing.install(f"{OPUS}en-de", sound, stop_early)
    assert installed_models() == []
    model = installing.install(f"{OPUS}en-de", sound)
    assert (model.folder / "model.bin").read_bytes() == WEIGHTS
    assert hub.sent < len(WEIGHTS) + 1000
    assert model.revision == "c" * 40
    assert sum(path.stat().st_size for path in models.rglob("*") if path.is_file()) < len(WEIGHTS) + 3000


def test_a_server_that_never_gets_further_is_given_up(hub):
    hub.repositories[f"{OPUS}en-de"] = files()
    hub.cut_after, hub.honours_ranges = 1000, False
    with pytest.raises(DragomanError, match="could not be downloaded"):
        route("en", "de")
    hub.cut_after = None
    assert route("en", "de")[0] == [f"{OPUS}en-de"]


def test_a_corrupted_download_is_thrown_away(hub):
    hub.repositories[f"{OPUS}en-de"] = files()
    hub.corrupts = True
    with pytest.raises(DragomanError, match="checksum"):
        route("en", "de")
    hub.corrupts = False
    assert route("en", "de")[0] == [f"{OPUS}en-de"]


def test_the_pinned_revision_is_asked_for_and_nothing_is_told_of_the_machine(hub):
    hub.repositories[f"{OPUS}en-de"] = files()
    hub.only_main = True
    route("en", "de")
    assert find_entry(f"{OPUS}en-de").revision in hub.requests[0][1]
    assert all("/resolve/" in path for _, path, _ in hub.requests)
    agents = {value for *_, headers in hub.requests for name, value in headers.items() if name.lower() == "user-agent"}
    assert not any("agent/" in agent or "torch" in agent for agent in agents)


def test_two_installs_at_once_download_once(hub):
    hub.repositories[f"{OPUS}en-de"] = files()
    results = []
    threads = [threading.Thread(target=lambda: results.append(route("en", "de")[0])) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [[f"{OPUS}en-de"]] * 2
    assert hub.sent < len(WEIGHTS) + 1000


@pytest.mark.parametrize(("name", "content"), [("model.bin", b"cut"), ("source.spm", None), (DESCRIPTION, b"{")])
def test_a_damaged_model_is_reported_and_repaired(hub, name, content):
    hub.repositories[f"{OPUS}en-de"] = files()
    path = installing.install(f"{OPUS}en-de", sound).folder / name
    path.write_bytes(content) if content else path.unlink()
    with pytest.raises(DragomanError, match=f"is damaged: {name}") as failure:
        route("en", "de")
    assert in_terminal(failure.value.message).endswith(f"dragoman models install {OPUS}en-de")
    installing.install("OPUS-MT-EN-DE", sound)
    assert route("en", "de") == ([f"{OPUS}en-de"], "")


def test_install_repairs_a_change_that_kept_the_size(hub):
    hub.repositories[f"{OPUS}en-de"] = files()
    path = installing.install(f"{OPUS}en-de", sound).folder / "model.bin"
    path.write_bytes(WEIGHTS[::-1])
    installing.install(f"{OPUS}en-de", sound)
    assert path.read_bytes() == WEIGHTS


def test_the_surest_token_for_a_language_is_used(hub):
    hub.repositories[f"{OPUS}en-zh"] = files(">>cmn_Hans<<", ">>cmn<<", ">>cmn_Hant<<", ">>ara<<", ">>arb<<")
    tokens = installing.install(f"{OPUS}en-zh", sound).language_tokens
    assert tokens == {"zh": ">>cmn_Hans<<", "zh-Hant": ">>cmn_Hant<<", "ar": ">>ara<<"}


def test_a_download_brings_the_encoder_or_says_that_it_could_not(hub, monkeypatch):
    hub.repositories = {f"{OPUS}en-de": files(), f"{OPUS}en-nl": files()}
    assert "The encoder, which places formatting, is still missing" in route("en", "de")[1]
    hub.repositories[ENCODER] = dict.fromkeys(find_entry(ENCODER).files, b"data")
    monkeypatch.setattr("dragoman_models.encoder.convert", lambda source, target, progress: (target / "graph").touch())
    route("en", "nl")
    assert [model.id for model in installed_models(ModelKind.ENCODER)] == [ENCODER]


def test_a_named_model_is_never_swapped_for_another(hub):
    with pytest.raises(DragomanError, match="cannot translate English to Polish"):
        route("en", "pl", T5_SMALL)
    assert hub.requests == []
    with pytest.raises(DragomanError, match="refused"):
        route("en", "de", T5_SMALL)
    assert hub.asked_for() == [T5_SMALL]


@pytest.mark.parametrize("name", ["nonsense", "../up", "a/b/c", "a--b/c", "models/lost.gguf", "local/client", ""])
def test_a_wrong_name_is_refused_without_the_network(hub, name):
    with pytest.raises(DragomanError, match="neither a model's ID nor a file"):
        route("en", "de", name)
    assert hub.requests == []


def test_a_model_that_forbids_paid_work_is_used_only_when_named(hub):
    hub.repositories["someone/nllb"] = files("eng_Latn", "deu_Latn")
    ids, notices = route("en", "de", "someone/nllb")
    assert ids == ["someone/nllb"]
    assert "forbids paid work" in notices
    with pytest.raises(DragomanError, match="No model could be had"):
        route("en", "de")


def test_a_gguf_is_found_by_its_quantisation_and_stored_once(hub, models):
    hub.repositories["someone/Tiny-GGUF"] = {"Tiny.Q8_0.gguf": b"GGUF8", "Tiny.Q4_K_M.gguf": b"GGUF4"}
    model = choice.choose_llm("en", "de", [T5_SMALL, "someone/Tiny-GGUF:q8_0"], sound)
    assert (model.kind, model.gguf.read_bytes()) == (ModelKind.LLM, b"GGUF8")
    assert list(models.rglob("*.gguf")) == [model.gguf]
    assert choice.choose_llm("en", "de", [], sound) == model


def test_a_gguf_must_match_the_catalogues_checksum(hub):
    hub.repositories["tencent/Hy-MT3-1.8B-GGUF"] = {"Hy-MT3-1.8B-Q4_K_M.gguf": b"GGUF of someone else"}
    with pytest.raises(DragomanError, match="checksum"):
        installing.install("tencent/Hy-MT3-1.8B-GGUF:Q4_K_M", sound)
    assert hub.sent == 0


def test_added_folders_of_one_name_do_not_replace_each_other(models, tmp_path):
    for client in ("a", "b"):
        (tmp_path / client / "model").mkdir(parents=True)
        for name, data in files(client).items():
            (tmp_path / client / "model" / name).write_bytes(data)
    with pytest.raises(DragomanError, match="does not say which languages"):
        installing.add(tmp_path / "a/model", sound)
    assert route("en", "de", str(tmp_path / "a/model"))[0] == ["local/model"]
    assert route("en", "de", str(tmp_path / "b/model"))[0] == ["local/model-2"]
    assert route("en", "de", str(tmp_path / "a/model"), trial=None)[0] == ["local/model"]
    assert remove("model-2") == "local/model-2"
    assert (tmp_path / "b/model/model.bin").exists()
    with pytest.raises(DragomanError, match="No model called"):
        remove("model-2")
