"""What a file says about a segment: that it is work to do, rejected, locked or limited."""

import pytest

from dragoman.formats.archive import Archive
from dragoman.formats.reading import read_bytes
from dragoman.formats.units import Origin, Remark, Status
from tests.formats.xliff.support import deliver, faults, find, sample, sides, vendor, version1, version2

CONFIRMED = {"origin": Origin.PERSON, "status": Status.CONFIRMED, "author": "Ida"}
OLD = "Outdated translation: Alt"


def unit(target="", attributes="", text="Alt"):
    return f'<trans-unit id="1" {attributes}><source>Brand new</source><target {target}>{text}</target></trans-unit>'


def unit2(segment="", attributes="", before=""):
    texts = "<source>Brand new</source><target>Alt</target>"
    return f'<unit id="1" {attributes}>{before}<segment {segment}>{texts}</segment></unit>'


def trados(record, head="", contexts=""):
    marker = '<mrk mtype="seg" mid="1">{}</mrk>'.format
    texts = f"<source>New</source><seg-source>{marker('New')}</seg-source><target>{marker('Alt')}</target>"
    records = f'<sdl:seg-defs><sdl:seg id="1" {record}/></sdl:seg-defs>'
    return vendor("sdl", f'<group>{contexts}<trans-unit id="1">{texts}{records}</trans-unit></group>', head)


@pytest.mark.parametrize(
    "original",
    [
        version1(unit('state="needs-translation"')),
        version1(unit('state="new"')),
        version1(unit('state="needs-translation"', 'approved="yes"')),
        vendor("gs4tr", unit('state="needs-translation"')),
        version2(unit2('state="initial"')),
    ],
)
def test_an_outdated_target_is_work_to_do_and_its_wording_stays_with_the_draft(original):
    assert (sides(original), original.units[0].notes) == ([("Brand new", None, Status.NEW)], (OLD,))
    drafted = read_bytes("a.xlf", deliver(original, {0: "Neu"}))
    assert (sides(drafted), drafted.units[0].notes) == ([("Brand new", "Neu", Status.DRAFT)], (OLD,))
    finished = read_bytes("a.xlf", deliver(original, {0: "Alt"}, **CONFIRMED))
    assert (sides(finished), finished.units[0].notes) == ([("Brand new", "Alt", Status.CONFIRMED)], ())
    assert read_bytes("a.xlf", deliver(original, {})).units == original.units


@pytest.mark.parametrize(
    "original",
    [
        version1(unit('state="needs-review-translation"')),
        version1(unit('state="needs-review-translation"', 'approved="yes"')),
        version1(unit('state="x-proofing"')),
        version2(unit2()),
        version2(unit2('state="initial" subState="tool:draft"')),
        vendor("mq", unit("", 'mq:status="PreTranslated"')),
    ],
)
def test_a_draft_stays_a_draft(original):
    assert (sides(original), faults(original)) == ([("Brand new", "Alt", Status.DRAFT)], [])


def test_an_outdated_segment_does_not_pass_for_a_draft_when_its_neighbour_is_translated():
    marked = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'.format
    texts = f'<seg-source>{marked("One.", "Two.")}</seg-source><target state="new">{marked("Früher", "Alt")}</target>'
    original = version1(f'<trans-unit id="1"><source>One. Two.</source>{texts}</trans-unit>')
    result = read_bytes("a.xlf", deliver(original, {0: "Eins."}, **CONFIRMED))
    assert ([target for _, target, _ in sides(result)], result.units[1].notes) == (["Eins.", None], (OLD,))


@pytest.mark.parametrize(
    "original",
    [
        version1(unit('state="translated" state-qualifier="rejected-inaccurate"')),
        version1(unit('state="needs-adaptation"')),
        version1(unit('state="needs-l10n"')),
        vendor("mq", unit("", 'mq:status="Rejected"')),
        trados('conf="RejectedTranslation"'),
        trados('conf="RejectedSignOff"'),
    ],
)
def test_a_target_that_the_file_objects_to_is_an_error_until_it_is_corrected_or_confirmed(original):
    assert original.units[0].status is Status.DRAFT
    assert faults(original) == faults(original, {0: "Alt"}, comments=(Remark("Why?"),)) == [(0, "unfinished")]
    for targets, details in ({0: "Neu"}, {}), ({0: "Alt"}, CONFIRMED):
        assert faults(original, targets, **details) == []
        assert faults(read_bytes("a.xlf", deliver(original, targets, **details))) == []


@pytest.mark.parametrize(
    "original",
    [
        version1(unit('state="needs-translation"', 'translate="no"')),
        vendor("gs4tr", unit("", 'gs4tr:locked="true"')),
        vendor("gs4tr", unit('gs4tr:locked="true"')),
        trados('conf="RejectedTranslation" locked="1"'),
    ],
)
def test_a_lock_outranks_the_state(original):
    assert (sides(original)[0][1:], faults(original)) == (("Alt", Status.LOCKED), [])


def test_a_package_reports_the_faults_of_its_files():
    rejected = vendor("mq", unit("", 'mq:status="Rejected"')).data
    package = Archive(sample("kettle.mqxlz").data).repacked({"document.mqxliff": rejected})
    assert faults(read_bytes("a.mqxlz", package)) == [(0, "unfinished")]


@pytest.mark.parametrize("suffix", [".xlf", "-2.xlf", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf"])
def test_a_machines_draft_is_read_back_as_one_until_it_is_confirmed(suffix):
    drafted = read_bytes(f"a{suffix}", deliver(sample(f"kettle{suffix}"), {0: "Los"}))
    confirmed = read_bytes(f"a{suffix}", deliver(drafted, {0: "Los"}, **CONFIRMED))
    assert drafted.units[0].origin is Origin.NMT
    assert (confirmed.units[0].origin is Origin.FILE) == (confirmed.units[0].status is Status.CONFIRMED)


def test_approval_follows_the_review():
    original = version1(unit("", 'approved="no"'))
    assert find(deliver(original, {0: "Alt"}, status=Status.REVIEWED), "//@approved") == ["yes"]


def test_a_comment_on_an_untranslated_unit_gives_it_no_empty_target():
    original = version1('<trans-unit id="1"><source>New</source></trans-unit>')
    data = deliver(original, {0: ""}, comments=(Remark("What is?"),))
    assert [child.text for child in find(data, "//x:trans-unit/*")] == ["New", "What is?"]


def test_phrase_shows_an_earlier_steps_confirmation_as_work_and_confirms_it_in_this_step():
    first = vendor("m", unit("", 'm:confirmed="1"'))
    second = read_bytes("a.mxliff", first.data.replace(b"<xliff ", b'<xliff m:level="2" '))
    assert [job.units[0].status for job in (first, second)] == [Status.CONFIRMED, Status.DRAFT]
    assert find(deliver(second, {0: "Alt"}), "//@m:confirmed") == ["1"]
    assert find(deliver(second, {0: "Alt"}, **CONFIRMED), "//@m:confirmed") == ["2"]


SIZES = 'xmlns:slr="urn:oasis:names:tc:xliff:sizerestriction:2.0"'
PROFILES = f'<slr:profiles {SIZES} generalProfile="xliff:codepoints" storageProfile="xliff:utf16"/>'


def ruled(rule):
    rules = f'<validation xmlns="urn:oasis:names:tc:xliff:validation:2.0"><rule {rule}/></validation>'
    return version2(rules + unit2())


def trados_limit(kind):
    values = f'<value key="length_type">{kind}</value><value key="length_max_value">5</value>'
    context = f'<sdl:cxt-def id="1" type="x-tm-length-info"><sdl:props>{values}</sdl:props></sdl:cxt-def>'
    head = f"<header><sdl:cxt-defs>{context}</sdl:cxt-defs></header>"
    return trados("", head, '<sdl:cxts><sdl:cxt id="1"/></sdl:cxts>')


@pytest.mark.parametrize(
    ("original", "fitting", "unfit", "code"),
    [
        (version1(unit("", 'maxbytes="5"')), "Gruss", "Grüße", "too-long"),
        (version1(unit("", 'maxwidth="5" size-unit="byte"')), "Gruss", "Grüße", "too-long"),
        (version1(unit("", 'minwidth="4" size-unit="char"')), "Gruß", "Hi", "too-short"),
        (version1(unit("", 'maxheight="2" size-unit="row"')), "a\nb", "a\nb\nc", "too-long"),
        (trados_limit("bytes"), "Gruss", "Grüße", "too-long"),
        (version2(PROFILES + unit2("", f'{SIZES} slr:storageRestriction="8"')), "Gruß", "Grüße", "too-long"),
        (version2(PROFILES + unit2("", f'{SIZES} slr:sizeRestriction="3,*"')), "Gruß", "Hi", "too-short"),
        (version2(f'{PROFILES}<group {SIZES} slr:sizeRestriction="4">{unit2()}</group>'), "Gruß", "Grüße", "too-long"),
        (ruled('isPresent="neu" caseSensitive="no"'), "Ganz Neu", "Frisch", "rule"),
        (ruled('isPresent="!" occurs="2"'), "Neu!!", "Neu!", "rule"),
        (ruled('isNotPresent="ß"'), "Gruss", "Gruß", "rule"),
        (ruled('isNotPresent="ß" occurs="1"'), "Gruss", "Gruß", "rule"),
        (ruled('startsWith="Brand" existsInSource="yes"'), "Brandneu", "Neu", "rule"),
    ],
)
def test_a_limit_or_rule_that_is_broken_is_a_fault(original, fitting, unfit, code):
    assert (faults(original, {0: fitting}), faults(original, {0: unfit})) == ([], [(0, code)])


def test_a_limit_in_characters_is_the_segments_own_or_that_of_all_its_paragraphs_segments():
    assert trados_limit("chars").units[0].max_length == 5
    segments = '<seg-source><mrk mtype="seg" mid="1">A.</mrk> <mrk mtype="seg" mid="2">B.</mrk></seg-source>'
    original = version1(f'<trans-unit id="1" maxwidth="9" size-unit="char"><source/>{segments}</trans-unit>')
    assert faults(original, {0: "Aa.", 1: "Bbbb."}) == []
    assert faults(original, {0: "Aa.", 1: "Bbbbb."}) == [(1, "too-long")]


def test_codes_that_cannot_be_reordered_must_keep_their_order():
    codes = '<ph id="1" canReorder="firstNo"/> of <ph id="2" canReorder="no"/>'
    original = version2(f'<unit id="1"><segment><source>Page {codes}</source></segment></unit>')
    assert faults(original, {0: "Seite <1/> von <2/>"}) == []
    assert faults(original, {0: "Von <2/> Seite <1/>"}) == [(0, "tag-order")]


def test_words_that_are_protected_across_a_segments_edge_must_stay():
    first = '<segment><source>Sing <sm id="m" translate="no"/>Oh no.</source></segment>'
    original = version2(
        f'<unit id="1">{first}<segment><source>Oh yes<em startRef="m"/> twice.</source></segment></unit>'
    )
    assert faults(original, {0: "Sing <1/>Oh no.", 1: "Oh yes<1/> zweimal."}) == []
    assert faults(original, {0: "Sing <1/>Oh no.", 1: "O ja<1/> zweimal."}) == [(1, "rule")]
