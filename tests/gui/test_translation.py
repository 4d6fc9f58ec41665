"""The window is translated with Qt's tools, and a pseudo-translation shows that no text is left out."""

import os
import runpy
import subprocess
import sys
from string import Formatter

from lxml import etree

from dragoman.gui import language
from dragoman.pipeline.pseudo import pseudo
from dragoman.text.tagged import Text
from dragoman_messages.message import Message, from_json, to_json
from dragoman_models.languages import language_name
from tests.support import ROOT

# Bulgarian has the plural forms of English, and what Qt and Babel write in it has no Latin letters.
LANGUAGE = "bg"
# Texts are translated as their modules load, so the tour needs a process of its own.
TOUR = f"""
import sys, pytest
from PySide6.QtCore import QLocale
QLocale.setDefault(QLocale("{LANGUAGE}"))
sys.exit(pytest.main(["-q", "-p", "no:cacheprovider", "tests/gui/tour.py"]))
"""


def pseudo_template(template):
    """Pseudo-translate a template's words, those of its plural forms and lists too, and keep its placeholders."""
    parts = []
    for literal, name, form, _ in Formatter().parse(template):
        parts.append(pseudo(Text(literal)).plain.replace("{", "{{").replace("}", "}}"))
        if name:
            has_words = "|" in form or " " in form
            parts.append(f"{{{name}:{pseudo(Text(form)).plain if has_words else form}}}")
    return "".join(parts)


def install_pseudo_translation(folder):
    tools = runpy.run_path(str(ROOT / "packaging" / "translations.py"))
    folder.mkdir()
    path = folder / f"dragoman_{LANGUAGE}.ts"
    tools["update_translation"](path)
    texts = etree.parse(path)
    for message in texts.iter("message"):
        message.find("translation").text = pseudo_template(message.findtext("source"))
        message.find("translation").attrib.clear()
    texts.write(path, encoding="utf-8", xml_declaration=True)
    subprocess.run([tools["qt_tool"]("lrelease"), "-silent", path], check=True)


def test_a_pseudo_translation_keeps_placeholders_and_plural_forms():
    template = "Got {count:# file|# files} of {names: and }: {share:.0%}"
    assert pseudo_template(template) == "Ğóţ {count:# ƒíĺé|# ƒíĺéš} óƒ {names: áñď }: {share:.0%}"


def test_a_pseudo_translated_window_shows_no_english(home):
    install_pseudo_translation(home / "translations")
    environment = os.environ | {"PYTHONUTF8": "1"}
    done = subprocess.run([sys.executable, "-c", TOUR], cwd=ROOT, env=environment, capture_output=True, check=False)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")


def test_a_translation_with_a_mistyped_placeholder_gives_way_to_english(monkeypatch):
    monkeypatch.setattr(language, "_translated", lambda context, template: "Gespeichert: {pfad}")
    assert language.tr("Saved {path}", path="a.docx") == "Saved a.docx"


def test_a_language_in_a_stored_message_is_named_in_the_windows_language(monkeypatch):
    stored = from_json(to_json(Message("operations.target-detected", language=language_name("pt-BR"))))
    assert language.worded(stored) == "the translations look like Portuguese (Brazil)."
    monkeypatch.setattr(language, "window_language", lambda: "de_DE")
    assert language.worded(stored) == "the translations look like Portugiesisch (Brasilien)."
