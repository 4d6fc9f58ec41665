"""Tokens, gates and a busy Hub, against a mock one."""

import time
from email.utils import formatdate

import pytest

from dragoman_messages.errors import Cancelled, DragomanError
from dragoman_messages.progress import no_progress
from dragoman_models import hub as downloads
from dragoman_models.catalogue import CatalogueEntry, ModelKind
from dragoman_models.hub import HubClient
from dragoman_models.layouts import UnusableModelError

REPOSITORY = "someone/Tiny-GGUF"
FILE = "Tiny.Q4_K_M.gguf"
NAMED = CatalogueEntry(id=REPOSITORY, kind=ModelKind.LLM, files=(FILE,))
UNLISTED = CatalogueEntry(id=REPOSITORY, kind=ModelKind.LLM)


@pytest.fixture
def fetch(hub, tmp_path):
    hub.repositories[REPOSITORY] = {FILE: b"GGUF weights"}

    def run(entry=NAMED, progress=no_progress):
        return (downloads.download(downloads.request(entry, progress), tmp_path, progress) / FILE).read_bytes()

    return run


@pytest.fixture
def pauses(monkeypatch):
    asked = []
    monkeypatch.setattr("dragoman_models.hub._PAUSE", 1)
    monkeypatch.setattr(HubClient, "wait", lambda self, seconds: asked.append(seconds))
    return asked


@pytest.mark.parametrize("entry", [NAMED, UNLISTED])
def test_a_stale_token_does_not_close_a_public_model(fetch, monkeypatch, entry):
    monkeypatch.setenv("HF_TOKEN", "hf_expired")
    assert fetch(entry) == b"GGUF weights"


def test_a_miscopied_token_is_left_out_and_named_where_it_may_matter(fetch, hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "“hf_quoted”")
    assert fetch() == b"GGUF weights"
    hub.gated = {REPOSITORY}
    with pytest.raises(UnusableModelError, match="does not accept your present token"):
        fetch()


def test_a_stale_token_of_an_earlier_login_is_named_where_it_may_matter(fetch, hub, tmp_path):
    (tmp_path / "token").write_text("hf_expired")
    hub.repositories[REPOSITORY] = 401
    with pytest.raises(UnusableModelError, match=r"refused .*\(401\)\. The Hub does not accept your present token"):
        fetch()


@pytest.mark.parametrize("token", ["", "hf_expired", "hf_without_access"])
def test_a_gated_model_says_how_to_get_access(fetch, hub, monkeypatch, token):
    hub.gated, hub.tokens = {REPOSITORY}, {"hf_without_access": [], "hf_with_access": [REPOSITORY]}
    monkeypatch.setenv("HF_TOKEN", token)
    with pytest.raises(UnusableModelError, match=f"gated. Sign in at {hub.address}/{REPOSITORY} .*HF_TOKEN") as refusal:
        fetch()
    assert ("does not accept your present token" in str(refusal.value)) == (token == "hf_expired")
    monkeypatch.setenv("HF_TOKEN", "hf_with_access")
    assert fetch() == b"GGUF weights"
    assert not any("Authorization" in headers for _, path, headers in hub.requests if path.startswith("/cdn"))


@pytest.mark.parametrize(("method", "entry"), [("HEAD", NAMED), ("GET", NAMED), ("GET", UNLISTED)])
def test_a_busy_hub_is_asked_again_after_longer_and_longer_pauses(fetch, hub, pauses, method, entry):
    hub.failures[method] = [(status, {}) for status in (429, 500, 502, 503)]
    assert fetch(entry) == b"GGUF weights"
    assert pauses == [1, 2, 4, 8]


def test_the_pause_that_the_hub_asks_for_is_kept(fetch, hub, pauses):
    hub.failures["HEAD"] = [
        (429, {"Retry-After": "40"}),
        (503, {"Retry-After": formatdate(time.time() + 100, usegmt=True)}),
        (429, {"RateLimit": '"resolvers";r=0;t=54'}),
        (503, {"RateLimit": '"resolvers";r=2999;t=200', "Retry-After": "soon"}),
    ]
    fetch()
    assert pauses == [40, pytest.approx(100, abs=30), 55, 8]


def test_waiting_has_an_end(fetch, hub, pauses):
    hub.failures["HEAD"] = [(429, {"Retry-After": "3600"}), *[(503, {})] * 50]
    with pytest.raises(DragomanError, match=r"answered 429.*Try again in 60 minutes"):
        fetch()
    assert pauses == []
    with pytest.raises(DragomanError, match=r"answered 503.*Try again later") as failure:
        fetch()
    assert pauses == [1, 2, 4, 8, 16]
    assert not isinstance(failure.value, UnusableModelError)


@pytest.mark.parametrize("method", ["HEAD", "GET"])
def test_waiting_shows_and_can_be_stopped(fetch, hub, method):
    hub.failures[method] = [(429, {"Retry-After": "300"})]
    shown = []

    def stop_soon(task, done, total):
        shown.append(task)
        if len(shown) == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        fetch(progress=stop_soon)
    assert shown == ["Waiting 300 s for the Hub"] * 2
