"""A keyring in a test's own file, which the processes that the test starts share."""

import json
import os
from pathlib import Path

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.errors import KeyringLocked


class FileKeyring(KeyringBackend):
    priority = 0  # never chosen unasked

    @property
    def path(self):
        return Path(os.environ["TEST_KEYRING"])

    @property
    def secrets(self):
        return json.loads(self.path.read_text())

    def lock(self, locked=True):
        marker = self.path.with_suffix(".locked")
        marker.touch() if locked else marker.unlink()

    def get_password(self, service, username):
        return self._opened().get(username)

    def set_password(self, service, username, password):
        self.path.write_text(json.dumps(self._opened() | {username: password}))

    def delete_password(self, service, username):
        self.path.write_text(json.dumps({name: key for name, key in self._opened().items() if name != username}))

    def _opened(self):
        if self.path.with_suffix(".locked").exists():
            raise KeyringLocked
        return self.secrets


@pytest.fixture
def ring(tmp_path, monkeypatch):
    before = keyring.get_keyring()
    (tmp_path / "keyring.json").write_text("{}")
    monkeypatch.setenv("TEST_KEYRING", str(tmp_path / "keyring.json"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "tests.file_keyring.FileKeyring")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
    monkeypatch.delenv("DRAGOMAN_SERVER_KEY", raising=False)
    keyring.set_keyring(made := FileKeyring())
    yield made
    keyring.set_keyring(before)
