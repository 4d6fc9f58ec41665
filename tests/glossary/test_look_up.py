import contextlib
import random
import shutil

import pytest

from dragoman.glossary.dictionaries.collection import add_dictionary_file, added_dictionaries, find_articles
from dragoman.library.database import Library
from dragoman.pipeline.job import Job, Policy
from dragoman.projects.project import create_project
from dragoman.projects.web_lookup import allow_site, look_up_addresses, save_addresses, web_look_up
from dragoman_messages.errors import DragomanError
from tests.glossary.stardict_files import dictionary_files, write_dictionary

ADDRESS = "https://{from}.example.org/{to}?q={text}"


@pytest.fixture(autouse=True)
def own_models(monkeypatch, home):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(home / "models"))


def texts(words, language=None):
    return [article.text for article in find_articles(words, language)]


@pytest.mark.parametrize("archive", ["", "zip", "xztar"])
def test_a_word_is_found_in_any_case_by_a_synonym_and_by_its_lemma(tmp_path, archive):
    (folder := tmp_path / "words").mkdir()
    files = dictionary_files(wide=archive == "zip", packed=archive != "zip")
    files["a.ifo"] = b"\xef\xbb\xbf" + files["a.ifo"].replace(b"\n", b"\r\n")
    path = write_dictionary(folder, files)
    if archive:
        path = tmp_path / shutil.make_archive(tmp_path / "packed", archive, tmp_path, "words")
    assert [each[:2] for each in add_dictionary_file(path)] == [("Λεξικό", 4)]
    shutil.rmtree(folder)
    assert texts("pump") == texts("Pumped,", "en") == ["noun\n• Pumpe & Co", "name"]
    assert (texts("heat  pumps", "en"), texts("TAP"), texts("pumps"), texts("%")) == (
        ["Wärmepumpe"],
        ["Ventil"],
        [],
        [],
    )


@pytest.mark.parametrize(
    ("types", "article"), [("tm", b"sound\0a <b>"), ("", b"tsound\0W\0\0\0\2\0\0x<k>word</k>a &lt;b>\0")]
)
def test_an_articles_fields_are_told_apart(tmp_path, types, article):
    add_dictionary_file(write_dictionary(tmp_path, dictionary_files({"word": article}, types)))
    assert texts("word") == ["sound\na <b>"]


def test_damage_gives_a_message_and_leaves_the_earlier_copy(tmp_path):
    whole = dictionary_files(packed=False)
    add_dictionary_file(write_dictionary(tmp_path, whole))
    for name, cause in (("a.idx", "damaged"), ("a.dict", "damaged"), ("a.ifo", "no StarDict")):
        with pytest.raises(DragomanError, match=cause):
            add_dictionary_file(write_dictionary(tmp_path, whole | {name: whole[name][:20]}))
    (tmp_path / "a.idx").unlink()
    (tmp_path / "a.ifo").write_bytes(whole["a.ifo"])
    with pytest.raises(DragomanError, match=r"a\.idx is missing"):
        add_dictionary_file(tmp_path / "a.ifo")
    assert texts("valve") == ["Ventil"]
    assert list(added_dictionaries()[0].path.parent.iterdir()) == [added_dictionaries()[0].path]
    chance = random.Random(0)
    for _ in range(30):
        data = bytearray(whole[name := chance.choice(sorted(whole))])
        data[chance.randrange(len(data))] = chance.randrange(256)
        with contextlib.suppress(DragomanError):
            add_dictionary_file(write_dictionary(tmp_path, whole | {name: bytes(data)}))
            find_articles("pump")


def test_the_command_adds_searches_and_removes(tmp_path, dragoman):
    assert dragoman("dictionary", "add", write_dictionary(tmp_path)).stdout == "Λεξικό: 4 headwords\n"
    assert dragoman("dictionary", "search", "valves", "--from", "en").stdout == "valve (Λεξικό)\n  Ventil\n"
    dragoman("dictionary", "remove", "Λεξικό")
    assert added_dictionaries() == []


@pytest.mark.parametrize(
    "address",
    ["example.org/{text}", "file:///{text}", "https://example.org", "https://{text}.example.org", "http://[/"],
)
def test_an_address_is_of_a_fixed_web_site(address):
    with pytest.raises(DragomanError):
        save_addresses([ADDRESS, address])
    assert look_up_addresses() == []


def test_words_stay_text_and_go_only_where_their_project_allows():
    with Library() as library:
        one, other = (create_project(library, name, Job("en-GB", "de")) for name in "ab")
        secret = create_project(library, "c", Job("en", "de", policy=Policy.NO_MACHINE))
    found = web_look_up(one, ADDRESS, "Öl & {to}/#", in_target=True)
    assert found == ("de.example.org", "https://de.example.org/en?q=%C3%96l%20%26%20%7Bto%7D%2F%23", False)
    for project in (one, secret):
        allow_site(project, "en.example.org")
    assert [web_look_up(each, ADDRESS, "oil", in_target=False).is_allowed for each in (one, other)] == [True, False]
    for project, words in ((secret, "oil"), (one, "oil " * 30), (one, " ")):
        with pytest.raises(DragomanError):
            web_look_up(project, ADDRESS, words, in_target=False)
