import pytest

from tests.models.mock_hub import MockHub


@pytest.fixture
def models(home, tmp_path, monkeypatch):
    """An empty models folder."""
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"


@pytest.fixture
def hub(models, tmp_path, monkeypatch):
    server = MockHub()
    monkeypatch.setenv("HF_ENDPOINT", server.address)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1,localhost")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("dragoman_models.hub._PAUSE", 0)
    # The developer's own token stays out of the tests.
    monkeypatch.delenv("HF_TOKEN", raising=False)
    monkeypatch.setenv("HF_TOKEN_PATH", str(tmp_path / "token"))
    monkeypatch.setattr("huggingface_hub.constants.HF_TOKEN_PATH", str(tmp_path / "token"))
    monkeypatch.setattr("dragoman_models.hardware.memory", lambda: 16 << 30)
    yield server
    server.shutdown()
    server.server_close()
