"""Whose name an edit, a confirmation and a comment carry."""

import pytest

from dragoman.formats.reading import read_bytes
from dragoman.formats.units import Origin, Remark, Status
from tests.formats.xliff.support import deliver, find, sample, vendor, version1, version2

TEXTS = "<source>Lid</source><target {}>Kappe</target>"
MARKED = '<source>Lid</source><seg-source><mrk mtype="seg" mid="1">Lid</mrk></seg-source>'
SEGINFO = 'gs4tr:seginfo="&lt;root username=&quot;Earlier&quot;/&gt;"'
QUERY = Remark("Which lid?", "Jo & Co", 86400.0)


def twice(attributes, content):
    return "".join(f'<trans-unit id="{name}" {attributes}>{content}</trans-unit>' for name in "ab")


def phrase():
    original = vendor("m", twice('m:modified-by="7" m:confirmed="0"', TEXTS.format("")))
    users = b'<m:extra><m:users><m:user id="7" username="Earlier" fullname="Ida Berg"/></m:users></m:extra></xliff>'
    return read_bytes("a.mxliff", original.data.replace(b"</xliff>", users))


def trados():
    record = '<sdl:seg id="1" conf="Draft"><sdl:value key="last_modified_by">Earlier</sdl:value></sdl:seg>'
    target = '<target><mrk mtype="seg" mid="1">Kappe</mrk></target>'
    return vendor("sdl", twice("", f"{MARKED}{target}<sdl:seg-defs>{record}</sdl:seg-defs>"))


def plain():
    phases = '<phase-group><phase phase-name="p" process-name="translation" contact-name="Earlier"/></phase-group>'
    data = version1(twice("", TEXTS.format('phase-name="p"'))).data
    return read_bytes("a.xlf", data.replace(b"<body>", f"<header>{phases}</header><body>".encode()))


def memoq():
    signed = 'mq:status="PartiallyEdited" mq:lastchanginguser="Earlier"'
    return vendor("mq", twice(signed, TEXTS.format("") + "<mq:commitinfos/>"))


@pytest.mark.parametrize(
    ("original", "path"),
    [
        (memoq(), "string(//*[@id='{}']/@mq:lastchanginguser)"),
        (phrase(), "string(//m:user[@id=//*[@id='{}']/@m:modified-by]/@username)"),
        (trados(), "string(//*[@id='{}']//sdl:seg/sdl:value[@key='last_modified_by'])"),
        (plain(), "string(//x:phase[@phase-name=//*[@id='{}']/x:target/@phase-name]/@contact-name)"),
        (
            vendor("gs4tr", twice("", TEXTS.format(SEGINFO))),
            """substring-before(substring-after(//*[@id='{}']//@gs4tr:seginfo, 'username="'), '"')""",
        ),
    ],
    ids=["memoQ", "Phrase", "Trados", "plain", "Wordfast"],
)
@pytest.mark.parametrize(
    ("text", "details", "name"),
    [
        ("Deckel", {"origin": Origin.PERSON, "author": "Zoë"}, "Zoë"),
        ("Kappe", {"origin": Origin.FILE, "status": Status.CONFIRMED, "author": "Zoë"}, "Zoë"),
        ("Deckel", {"origin": Origin.NMT}, "Dragoman"),
        ("Kappe", {"origin": Origin.FILE, "author": "Zoë", "comments": (QUERY,)}, "Earlier"),
    ],
    ids=["edit", "confirmation", "machine", "comment"],
)
def test_a_change_is_signed_by_whoever_made_it_and_the_rest_keeps_its_names(original, path, text, details, name):
    data = deliver(original, {0: text}, **details)
    assert [find(data, path.format(unit)) for unit in "ab"] == [name, "Earlier"]


@pytest.mark.parametrize(
    ("name", "author", "date", "day"),
    [
        ("kettle.mqxliff", "//mq:comment[.='Which lid?']/@creatoruser", "//mq:comment/@time", "1970-01-02T00:00:00Z"),
        ("kettle.mxliff", "//m:user[@id=//m:comment/@created-by]/@username", "//m:comment/@created-at", "86400000"),
        ("kettle.sdlxliff", "//*[.='Which lid?']/@user", "//*[.='Which lid?']/@date", "1970-01-02T00:00:00+00:00"),
        ("kettle-2.xlf", "//@*[local-name()='creator']", "//@*[local-name()='date']", "1970-01-02T00:00:00Z"),
        ("kettle.xlf", "//x:note[.='Which lid?']/@from", "/x:none", None),
        ("kettle.txlf", "//x:note[.='Which lid?']/@from", "/x:none", None),
    ],
)
def test_a_comment_has_its_own_author_and_date(name, author, date, day):
    data = deliver(sample(name), {0: "Deckel"}, author="Zoë", comments=(QUERY,))
    assert (find(data, author), find(data, date)) == (["Jo & Co"], [day] if day else [])


def test_memoq_records_who_confirmed():
    confirmed = {"status": Status.CONFIRMED, "author": "Zoë"}
    assert find(deliver(memoq(), {0: "Kappe"}, **confirmed), "//mq:commitinfo/@username") == ["Zoë"]
    older = vendor("mq", twice('mq:translatorcommitusername="Earlier"', TEXTS.format("")))
    assert find(deliver(older, {0: "Kappe"}, **confirmed), "//@mq:translatorcommitusername") == ["Zoë", "Earlier"]
    assert find(deliver(older, {0: "Deckel"}), "//@mq:translatorcommitusername") == ["Earlier"]


def test_phrase_knows_a_listed_user_by_name_and_names_the_second_author_of_a_comment():
    data = deliver(phrase(), {0: "Deckel"}, author="Ida Berg", comments=(Remark("Blue?", "Ida Berg"), QUERY))
    assert find(data, "//*[@id='a']/@m:modified-by") == ["7"]
    assert find(data, "string(//m:comment)") == "Blue?\nJo & Co: Which lid?"


def test_xliff_2_names_the_translator_and_a_machine_draft_names_nobody():
    unit = '<unit id="1" xmlns:its="http://www.w3.org/2005/11/its" its:person="Earlier">'
    original = version2(f"{unit}<segment>{TEXTS.format('')}</segment></unit>")
    path = "//@*[local-name()='person']"
    assert find(deliver(original, {0: "Deckel"}, author="Zoë"), path) == ["Zoë"]
    assert find(deliver(original, {0: "Deckel"}), path) == []


def test_trados_comments_are_defined_between_repetitions_and_revisions():
    information = b"<sdl:doc-info><sdl:rep-defs/><sdl:rev-defs/></sdl:doc-info><file "
    original = read_bytes("a.sdlxliff", trados().data.replace(b"<file ", information))
    children = find(deliver(original, {0: "Deckel"}, comments=(QUERY,)), "//sdl:doc-info/*")
    assert [child.tag.partition("}")[2] for child in children] == ["rep-defs", "cmt-defs", "rev-defs"]
