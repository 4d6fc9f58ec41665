from dragoman.pipeline.job import Engine, Job, Policy
from dragoman.pipeline.server import store_server
from dragoman.projects.drafts.preparing import missing_models
from dragoman_engines.llm.server import Server
from dragoman_models.catalogue import Kind


def test_an_nmt_model_is_offered_only_where_nothing_else_can_draft(tmp_path, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path))

    def offered(**options):
        return {entry.kind for entry in missing_models(Job("en", "de", **options))}

    store_server(Server("http://gpu-box.invalid"))
    assert offered() == {Kind.NMT, Kind.ENCODER}
    assert offered(policy=Policy.SERVER) == {Kind.ENCODER}
    assert offered(policy=Policy.SERVER, engine=Engine.NMT) == {Kind.NMT, Kind.ENCODER}
