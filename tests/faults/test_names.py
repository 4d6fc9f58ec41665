"""A whole job where every name is outside ASCII, on systems whose own encoding is not UTF-8."""

import os
import subprocess

import pytest

from dragoman_models.installing import ensure_encoder
from tests.faults.commands import allowed, success
from tests.support import T5_SMALL


@pytest.mark.skipif(os.name == "nt", reason="its code page cannot be set for one process")
@pytest.mark.parametrize(
    ("code_page", "name"),
    [
        ("UTF-8", "Übersetzung 翻訳 'ж' #1 100%"),
        pytest.param("CP1252", "Übersetzung é €", marks=allowed("test", "-d", "/usr/share/i18n/charmaps")),
    ],
)
def test_a_job_from_import_to_delivery(tmp_path, t5_small, code_page, name):
    def on_disk(text):
        return os.fsdecode(text.encode(code_page))

    folder, page = tmp_path / on_disk(name), on_disk(f"{name}.html")
    (folder / "models").mkdir(parents=True)
    for model in (t5_small.folder, ensure_encoder()):
        (folder / "models" / model.name).symlink_to(model)
    (folder / page).write_text("<p>The <b>house</b> is big.</p><p>Greetings from 東京</p>", encoding="utf-8")
    (folder / on_disk("Größe.csv")).write_bytes("en;de\nGreetings from 東京;Grüße aus 東京\n".encode("utf-16"))
    (folder / on_disk("Wörter.csv")).write_bytes("English;German\nhouse;Gebäude\nsize;Größe\n".encode("cp1252"))
    environment = os.environ | {
        **dict.fromkeys(("HOME", "TMPDIR"), str(folder)),
        "DRAGOMAN_HOME": str(folder / "home"),
        "DRAGOMAN_MODELS": str(folder / "models"),
        "LC_ALL": "C.UTF-8",
        "PYTHONUTF8": "0",
        # Any file that is opened without an encoding would be read in the code page.
        "PYTHONWARNDEFAULTENCODING": "1",
    }
    if code_page != "UTF-8":
        subprocess.run(["localedef", "-f", code_page, "-i", "de_DE", tmp_path / "legacy"], check=True)
        environment |= {"LOCPATH": str(tmp_path), "LC_ALL": "legacy"}

    def do(line):
        return success(on_disk(line), folder, env=environment)

    resources = "--from en --to de --tm Größe.csv --glossary Wörter.csv"
    do(f'project new Müller "{name}.html" --client Jörg {resources}')
    do(f"project translate Müller --model {T5_SMALL}")
    do("project export Müller -o Lieferung_für_Jörg")
    do("library backup Kopie_für_später.sqlite")
    do("library restore Kopie_für_später.sqlite")
    assert "Müller" in do("project list")
    assert "東京" in do(f'extract "{name}.html"')
    (delivered,) = (folder / on_disk("Lieferung_für_Jörg")).iterdir()
    assert delivered.name == on_disk(f"{name}.de.html")
    assert delivered.read_text(encoding="utf-8").endswith("<p>Das <b>Gebäude</b> ist groß.</p><p>Grüße aus 東京</p>")
