import hashlib
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import hunspell
import pytest

from dragoman.quality.dictionaries import (
    add_dictionaries,
    dictionary_for,
    nearest_spelling,
    remove_dictionary,
    store_dictionary,
)
from dragoman.quality.dictionary_downloads import download_for, install_dictionary, list_downloads
from dragoman.quality.spelling import forget_words, open_speller, personal_words
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import find_language


@pytest.fixture(autouse=True)
def own_models(tmp_path, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path / "models"))


def wrong(speller, plain, source=""):
    found = speller.misspelt(plain, source)
    assert [plain[word.start : word.end] for word in found] == [word.text for word in found]
    return [word.text for word in found]


def test_only_words_of_the_language_are_checked(french):
    with open_speller("fr-CA") as speller:
        assert wrong(speller, "Remplissez la bouiloire, l’eau est chaude etc.") == ["bouiloire"]
        assert wrong(speller, "e\u0301le\u0300ves bouil\u00adloire PARIS Paris-Paris paris") == ["paris"]
        assert wrong(speller, "XR200 USB iPhone https://exmple.org/x {nmae} snake_cse 東京 Москва") == []
        assert wrong(speller, "la table-tabel de Kettlux") == ["tabel", "Kettlux"]
        assert wrong(speller, "la table de Kettlux et Kettluxs", "the Kettlux table") == []


def test_suggestions_end_for_a_long_word_of_many_vowels(french):
    with open_speller("fr") as speller:
        assert speller.suggestions("eleve")[0] == "élève"
        assert speller.suggestions("Bouiloire")[0] == "Bouilloire"
        assert speller.suggestions("aeaeaeaeaeaeaeaeaeaeaeaeaeaeaeae") == []


def test_a_real_dictionary():
    add_dictionaries(Path(hunspell.__file__).with_name("dictionaries") / "en_US.dic")
    assert open_speller("en-GB") is None
    with open_speller("en") as speller:
        assert wrong(speller, "The translator’s well-known kettels don't definately boil.") == ["kettels", "definately"]
        assert "kettles" in speller.suggestions("kettels")


def test_a_dictionary_in_a_code_page():
    store_dictionary("bg", b"SET microsoft-cp1251\n", "1\nкотка\n".encode("cp1251"))
    with open_speller("bg") as speller:
        assert wrong(speller, "котка кодка кӧтка") == ["кодка", "кӧтка"]
        assert (speller.suggestions("котак"), speller.suggestions("кӧтка")) == (["котка"], [])


def test_the_personal_list_outlives_the_speller(french):
    with open_speller("fr") as speller:
        speller.learn("détartrant")
        speller.learn("Kettlux")
        assert wrong(speller, "Détartrant détartrant Kettlux KETTLUX kettlux") == ["kettlux"]
    forget_words("fr", ["Kettlux"])
    assert personal_words("fr-BE") == ["détartrant"]


@pytest.mark.parametrize(
    ("language", "available", "nearest"),
    [
        ("de", ["de-AT", "de-DE"], "de-DE"),
        ("de-AT", ["de-CH", "de-DE"], "de-DE"),
        ("de-CH", ["de-DE"], None),
        ("en-IE", ["en-US", "en-GB"], "en-GB"),
        ("pt-PT", ["pt-BR"], None),
        ("sr-Latn", ["sr"], None),
        ("no", ["nn", "nb"], "nb"),
    ],
)
def test_a_dictionary_of_another_region_serves_only_if_it_spells_alike(language, available, nearest):
    assert nearest_spelling(language, available) == nearest


def test_an_extension_is_added_and_removed(tmp_path, dictionary_files):
    with zipfile.ZipFile(tmp_path / "dict.oxt", "w") as extension:
        extension.writestr("dictionaries/fr-classique.aff", dictionary_files[0])
        extension.writestr("dictionaries/fr-classique.dic", dictionary_files[1])
        extension.writestr("dictionaries/hyph_fr.dic", "UTF-8")
    (added,) = add_dictionaries(tmp_path / "dict.oxt")
    assert dictionary_for("fr-FR") == added
    assert added.is_own
    remove_dictionary("fr")
    assert dictionary_for("fr") is None


def test_a_bad_dictionary_replaces_nothing(french, tmp_path):
    (added,) = add_dictionaries(french, "fr")
    (tmp_path / "fr.dic").write_text("<html>Sign in</html>")
    with pytest.raises(DragomanError, match=r"fr\.aff must be beside it"):
        add_dictionaries(tmp_path / "fr.dic")
    for affixes in ("SET UTF-8", "SET no-such-encoding"):
        (tmp_path / "fr.aff").write_text(affixes)
        with pytest.raises(DragomanError, match="not a Hunspell dictionary"):
            add_dictionaries(tmp_path / "fr.dic")
    assert added.path.read_bytes() == french.read_bytes()


def test_a_download_is_verified(french, dictionary_files, monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=french.parent))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("DRAGOMAN_DICTIONARY_MIRROR", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("DICPATH", "")
    both = b"".join(dictionary_files)
    try:
        with pytest.raises(DragomanError, match=r"could not be downloaded.*404"):
            install_dictionary(download_for("fr-CA"))
        download = replace(download_for("fr"), path="fr_FR", size=len(both))
        with pytest.raises(DragomanError, match="checksum"):
            install_dictionary(download)
        assert dictionary_for("fr") is None
        assert install_dictionary(replace(download, sha256=hashlib.sha256(both).hexdigest())) == dictionary_for("fr")
    finally:
        server.shutdown()
        server.server_close()


def test_downloads_are_named_by_normalised_tags():
    assert all(find_language(download.language) == download.language for download in list_downloads())


def test_the_commands(dragoman, french, tmp_path):
    (tmp_path / "CUSTOM.DIC").write_text("#LID 1036\r\ndétartrant\r\n", encoding="utf-16")
    dragoman("spelling", "learn", "fr", "Kettlux", "--file", tmp_path / "CUSTOM.DIC")
    assert dragoman("spelling", "suggest", "fr", "détartrant Kettlux tabel").stdout.startswith("tabel: table")
    assert "not checked" in dragoman("spelling", "suggest", "de", "Tisch", expect=1).stderr
