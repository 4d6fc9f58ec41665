from dragoman.pipeline.job import EngineChoice, Job, Policy
from dragoman.pipeline.server import store_server
from dragoman.projects.drafts.preparing import missing_models
from dragoman_engines.llm.server import Server
from dragoman_models.catalogue import ModelKind


def test_an_nmt_model_is_offered_only_where_nothing_else_can_draft(tmp_path, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path))

    def offered(**options):
        return {entry.kind for entry in missing_models(Job("en", "de", **options))}

    store_server(Server("http://gpu-box.invalid"))
    assert offered() == {ModelKind.NMT, ModelKind.ENCODER}
    assert offered(policy=Policy.SERVER) == {ModelKind.ENCODER}
    assert offered(policy=Policy.SERVER, engine=EngineChoice.NMT) == {ModelKind.NMT, ModelKind.ENCODER}
