import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.file_keyring import ring  # noqa: F401
from tests.scripted_llm import llm, no_dictionaries  # noqa: F401
from tests.support import MODELS, T5_SMALL
from tests.windows import same_inputs_on_windows  # noqa: F401

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# No test, and no process that one starts, reaches the developer's own keyring.
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test has a library of its own, and all share one folder of models."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("DRAGOMAN_HOME", str(folder))
    monkeypatch.setenv("DRAGOMAN_MODELS", str(MODELS))
    return folder


@pytest.fixture
def dragoman():
    """Run the real command in a process of its own."""

    def run(*arguments, expect=0, **options):
        command = [sys.executable, "-m", "dragoman", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert expect is None or done.returncode == expect, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def t5_small():
    """The smallest real NMT model, installed once for all runs."""
    from dragoman_engines.trial import trial_translation
    from dragoman_models.installing import ensure

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DRAGOMAN_MODELS", str(MODELS))
        return ensure(T5_SMALL, trial_translation)
