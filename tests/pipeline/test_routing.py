"""Which engine drafts what, with the real t5-small and Gemma."""

import pytest

from dragoman.formats.units import Origin
from dragoman.library import preferences
from dragoman.pipeline.job import EngineChoice, Formality, Job, Policy, Preset, TranslationBrief
from dragoman.pipeline.pipeline import Pipeline
from dragoman.pipeline.routing import route_of
from dragoman.pipeline.server import allowed_server, store_server
from dragoman_engines.llm.engine import LlmEngine
from dragoman_engines.llm.server import Server
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import verbatim
from dragoman_models import hardware
from tests import llms
from tests.llm.test_server import llama_server
from tests.support import json_lines

MATCH = ("Keep the red keys in the box.", "Rangez les clés rouges dans le coffret.")


@pytest.fixture
def gemma():
    return str(llms.gemma())


def route(models, **options):
    with Pipeline(Job("en", "fr", models=models, **options)) as pipeline:
        return route_of(pipeline.models)[:2]


def test_the_preset_and_the_machine_decide_which_engine_drafts(t5_small, gemma, monkeypatch):
    both = t5_small.id, gemma
    monkeypatch.setattr(hardware, "gpus", list)
    monkeypatch.setattr(hardware, "metal_memory", int)
    assert route(both, preset=Preset.FAST) == (Origin.NMT, None)
    assert route(both) == (Origin.NMT, Origin.LLM)
    assert route(both, preset=Preset.BEST) == (Origin.LLM, Origin.NMT)
    assert route(both, engine=EngineChoice.NMT, preset=Preset.BEST) == (Origin.NMT, None)
    assert route((gemma,), preset=Preset.FAST)[0] is Origin.LLM
    monkeypatch.setattr(hardware, "gpus", lambda: [hardware.Gpu("A card", 8 << 30, 8 << 30)])
    assert route(both) == (Origin.LLM, Origin.NMT)
    with Pipeline(Job("en", "fr", models=both)) as pipeline:
        preferences.MODEL_SPEEDS.set({pipeline.models.chosen_llm.id: 20})
    assert route(both) == (Origin.NMT, Origin.LLM)


def test_the_llm_follows_the_match_the_terms_and_shows_its_prompt(t5_drafts, gemma):
    options = {"target": "fr", "models": (gemma,), "brief": TranslationBrief(Formality.FORMAL)}
    sources = "Keep the blue keys in the box.", "The <1>computer</1> is old."
    fuzzy, termed = t5_drafts(*sources, memory=[MATCH], glossary=[("computer", "calculateur")], **options)
    assert fuzzy.origin is Origin.LLM
    assert [word in fuzzy.target.plain for word in ("coffret", "bleu", "rouge")] == [True, True, False]
    assert MATCH[1] in fuzzy.prompt
    assert "<1>calculateur</1>" in str(termed.target)


def test_an_llm_that_fails_costs_a_notice_and_the_nmt_draft(t5_drafts, t5_small, gemma, monkeypatch):
    def fail(*arguments):
        raise DragomanError(verbatim("out of memory"))

    monkeypatch.setattr(LlmEngine, "translate", fail)
    (draft,) = t5_drafts("The house is small.", models=(t5_small.id, gemma), preset=Preset.BEST)
    assert (draft.origin, "Haus" in draft.target.plain, draft.flagged) == (Origin.NMT, True, False)
    assert draft.reason == "the LLM draft had errors"


def test_the_policy_keeps_text_from_a_server_elsewhere(t5_drafts):
    store_server(Server("http://gpu-box.invalid:8080"))
    assert [bool(allowed_server(policy)) for policy in Policy] == [False, False, True]
    with pytest.raises(DragomanError, match="policy"):
        t5_drafts("The house is small.", engine=EngineChoice.LLM)


def test_a_real_server_from_the_command_line(dragoman, gemma, tmp_path):
    (tmp_path / "note.txt").write_text("The house is small.")
    options = "--from", "en", "--to", "de", "--engine", "llm", "--report", tmp_path / "report.jsonl"
    with llama_server(gemma) as address:
        assert "is on" in dragoman("server", "set", address, "--style", "base").stdout
        assert address in dragoman("translate", tmp_path / "note.txt", *options).stderr
    (segment,) = json_lines((tmp_path / "report.jsonl").read_text())
    assert (segment["origin"], "Haus" in segment["target"]) == ("llm", True)
    assert dragoman("server", "clear").stdout == "No server is on.\n"
