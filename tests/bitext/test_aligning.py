"""With the real encoder, from files."""

import json
import re

import docx
import pytest

from dragoman.alignment.aligner import Aligner
from dragoman.bitext import aligning, saving
from dragoman.bitext.aligning import align_files
from dragoman.bitext.correcting import Corrections
from dragoman.bitext.pairs import PairState
from dragoman.bitext.saving import entry_texts, save_tmx, save_to_memory
from dragoman.library.database import Library
from dragoman.memory import store
from dragoman.memory.exporting import export_memory
from dragoman.memory.importing import import_memory
from dragoman.memory.search import Memories
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Front, word
from tests.bitext.texts import CHINESE, ENGLISH, GERMAN, OUTDATED, RECIPE, written
from tests.support import json_lines, needs_shared, shared_rows


class Lasting(Aligner):
    def __exit__(self, *exception):
        pass


@pytest.fixture(scope="module")
def aligner():
    aligner = Lasting()
    yield aligner
    aligner.close()


@pytest.fixture(autouse=True)
def one_encoder(aligner, monkeypatch):
    for module in aligning, saving:
        monkeypatch.setattr(module, "Aligner", lambda *_: aligner)


@pytest.fixture
def align(tmp_path):
    def run(source, target, *languages, names=("en.md", "de.html"), **options):
        return align_files(
            written(tmp_path / names[0], source), written(tmp_path / names[1], target), *languages, **options
        )

    return run


@pytest.fixture
def library():
    with Library() as library:
        yield library


def rows(bitext):
    return [tuple([text.plain for text in cell] for cell in pair.cells) for pair in bitext.pairs]


def matches(library, source):
    return Memories(library, [(store.get_memory(library, "ACME").id, 0)], "en", "de").search(Text(source))


def test_split_merged_missing_and_added_sentences(align):
    merged = "Tragen Sie Handschuhe, wenn Sie den Filter wechseln, denn das Gehäuse wird im Betrieb sehr heiß."
    split = ["Stellen Sie die Pumpe auf einen ebenen Boden.", "Befestigen Sie sie mit vier Schrauben."]
    target = [*GERMAN[:3], merged, GERMAN[5], " ".join(split), *GERMAN[7:9], *GERMAN[10:], RECIPE[1]]
    bitext = align([*ENGLISH[:3], " ".join(ENGLISH[3:5]), *ENGLISH[5:]], target)
    assert bitext.languages == ("en", "de")
    assert [row for row in rows(bitext) if list(map(len, row)) != [1, 1]] == [
        (ENGLISH[3:5], [merged]),
        ([ENGLISH[6]], split),
        ([ENGLISH[9]], []),
        ([], [RECIPE[1]]),
    ]


def test_chinese_is_aligned_and_joined_without_spaces(align):
    bitext = align(ENGLISH, [*CHINESE[:6], "将水泵放在平坦的地面上。用四颗螺钉固定。", *CHINESE[7:]])
    assert [(source.plain, target.plain) for source, target in entry_texts(bitext)] == list(
        zip(ENGLISH, [*CHINESE[:6], "将水泵放在平坦的地面上。用四颗螺钉固定。", *CHINESE[7:]], strict=True)
    )


def test_a_section_that_moved_is_found_and_doubted(align):
    bitext = align(ENGLISH, GERMAN[9:] + GERMAN[:9])
    assert rows(bitext) == [([one], [other]) for one, other in zip(ENGLISH, GERMAN, strict=True)]
    assert [pair.doubts for pair in bitext.pairs[9:]] == [("Found elsewhere in the translation",)] * 3


def test_strings_are_paired_by_their_keys_in_any_order(tmp_path):
    for name, strings in ("en", list(enumerate(ENGLISH))), ("de", list(enumerate(GERMAN))[::-1]):
        (tmp_path / f"{name}.json").write_text(json.dumps({f"string{at}": text for at, text in strings}))
    bitext = align_files(tmp_path / "en.json", tmp_path / "de.json")
    assert rows(bitext) == [([one], [other]) for one, other in zip(ENGLISH, GERMAN, strict=True)]
    assert {pair.state for pair in bitext.pairs} == {PairState.SURE}


def test_a_bilingual_file_gives_its_translations_and_its_drafts_are_doubted(tmp_path):
    flags = ["#, fuzzy\n" * (at == 2) for at in range(len(ENGLISH))]
    entries = (
        f'{flag}msgid "{one}"\nmsgstr "{other}"\n' for flag, one, other in zip(flags, ENGLISH, GERMAN, strict=True)
    )
    (tmp_path / "de.po").write_text("\n".join(entries), encoding="utf-8")
    bitext = align_files(written(tmp_path / "en.txt", ENGLISH), tmp_path / "de.po")
    assert [pair.targets[0].plain for pair in bitext.pairs if pair.doubts] == [GERMAN[2]]


def test_list_marks_that_only_one_side_types_are_dropped_and_other_numbers_doubted(align):
    marks = {1: "1. ", 2: "2. ", 3: "• ", 10: "9. "}
    bitext = align(ENGLISH, [marks.get(at, "") + line for at, line in enumerate(GERMAN)])
    assert [(pair.targets[0].plain, pair.doubts) for pair in bitext.pairs[1:4]] == [(line, ()) for line in GERMAN[1:4]]
    assert bitext.pairs[10].doubts == ("The number 9 is not in the source",)


def test_a_pair_that_differs_by_a_negation_is_doubted(align):
    english = ["The lid must not be opened.", "The jug is not suitable for milk.", "Do not drop the jug."]
    german = ["Der Deckel muss geöffnet werden.", "Der Krug ist für Milch ungeeignet.", "Den Krug nicht fallen lassen."]
    bitext = align([*ENGLISH, *english], [*GERMAN, *german])
    assert [pair.doubts for pair in bitext.pairs[-3:]] == [("Only one side is negated",), (), ()]


def test_a_sentence_that_was_left_untranslated_is_doubted(align):
    bitext = align(ENGLISH, [*GERMAN[:2], ENGLISH[2], *GERMAN[3:]])
    assert bitext.pairs[2].doubts == ("Not translated",)


def test_a_short_text_whose_meaning_cannot_be_checked_is_not_trusted(align):
    cipher = {letter: 0x13A0 + letter - ord("a") for letter in range(ord("a"), ord("z") + 1)}
    bitext = align(ENGLISH, [line.lower().translate(cipher) for line in GERMAN], "en", "chr", trust_languages=True)
    assert [pair.sources[0].plain for pair in bitext.pairs] == ENGLISH
    assert {pair.state for pair in bitext.pairs} == {PairState.DOUBTFUL}


@pytest.mark.parametrize(
    ("source", "target", "languages", "cause"),
    [
        (ENGLISH, RECIPE, (), "de.html does not look like a translation of"),
        (GERMAN, ENGLISH, ("en", "de"), "looks like German, not English. The source comes first"),
        (GERMAN, ENGLISH, (None, "de"), "looks like English, not German. The source comes first"),
        (ENGLISH, GERMAN, ("en", "fr"), "de.html: it looks like German, not French. Name the right language"),
        (ENGLISH, GERMAN, ("it", None), "en.md: it looks like English, not Italian. Name the right language"),
        (ENGLISH, ENGLISH, (), "are both in English"),
        (ENGLISH, [" "], (), "de.html: it has no text"),
        (ENGLISH, ["12"], (), "too little text to tell its language; give it with --to"),
    ],
)
def test_documents_that_do_not_go_together_are_refused(align, source, target, languages, cause):
    with pytest.raises(DragomanError) as refusal:
        align(source, target, *languages)
    assert re.search(cause, word(refusal.value.message, Front.TERMINAL))


def test_tags_are_shared_across_formats_even_where_they_change_places(tmp_path):
    document = docx.Document()
    for runs in (
        ["Wear ", "gloves", " when you change the ", "filter", "."],
        ["The warranty lasts for ", "two", " years."],
    ):
        paragraph = document.add_paragraph()
        for at, words in enumerate(runs):
            paragraph.add_run(words).bold = bool(at % 2) or None
    document.save(tmp_path / "en.docx")
    target = ["Wenn Sie den <b>Filter</b> wechseln, tragen Sie <b>Handschuhe</b>.", "Die Garantie<br>gilt zwei Jahre."]
    bitext = align_files(tmp_path / "en.docx", written(tmp_path / "de.html", target), "en", "de")
    (source, target), lone = entry_texts(bitext)
    numbers = [
        [text.plain[start.offset : end.offset] for start, end in sorted(text.pairs())] for text in (source, target)
    ]
    assert numbers == [["gloves", "filter"], ["Handschuhe", "Filter"]]
    assert lone == (Text("The warranty lasts for two years."), Text("Die Garantie gilt zwei Jahre."))


def test_a_doubtful_pair_is_no_exact_match_even_by_way_of_tmx_until_it_is_edited(align, library, tmp_path):
    bitext, path = align(ENGLISH, OUTDATED), tmp_path / "all.tmx"
    assert save_tmx(bitext, path, sure_only=True) == (path, len(ENGLISH) - 1, None, 0)
    assert save_tmx(bitext, path, replace=True) == (path, len(ENGLISH) - 1, tmp_path / "all.doubtful.tmx", 1)
    assert ENGLISH[7] not in path.read_text("utf-8")
    assert save_tmx(bitext, path, replace=True).doubtful_path == tmp_path / "all.doubtful (2).tmx"
    memory = store.create_memory(library, "ACME")
    for name in "all.tmx", "all.doubtful.tmx":
        import_memory(library, memory.id, tmp_path / name)
    [sure], [doubtful] = matches(library, ENGLISH[1]), matches(library, ENGLISH[7])
    assert (sure.score, sure.reusable, doubtful.score, doubtful.reusable) == (100, True, 80, False)
    assert "The number 25 is missing" in doubtful.entry.details["notes"]
    store.edit_entry(library, doubtful.entry.id, Text(ENGLISH[7]), Text(GERMAN[7]))
    assert matches(library, ENGLISH[7])[0].score == 100


def test_saving_again_brings_the_memory_up_to_date_and_spares_what_a_person_confirmed(align, library):
    bitext = align(ENGLISH, OUTDATED)
    assert save_to_memory(library, bitext, "ACME").added == len(ENGLISH)
    steps = Corrections(bitext.pairs)
    steps.edit(7, [ENGLISH[7], GERMAN[7]])
    steps.unpair([1])
    assert save_to_memory(library, bitext, "ACME")[:2] == (1, len(ENGLISH) - 2)
    assert [(match.score, match.target.plain) for match in matches(library, ENGLISH[7])] == [(100, GERMAN[7])]
    assert not matches(library, ENGLISH[1])
    later = align(ENGLISH, OUTDATED)
    later.made = later.made.replace(year=later.made.year + 4)
    save_to_memory(library, later, "ACME")
    assert [match.reusable for match in matches(library, ENGLISH[7])] == [True, False]


def test_the_command_writes_a_file_a_memory_and_json_and_no_draft_uses_a_doubtful_pair(dragoman, tmp_path):
    source, target = written(tmp_path / "en.txt", ENGLISH), written(tmp_path / "de.html", OUTDATED[:-1])
    done = dragoman("tm", "align", source, target, "-o", tmp_path / "out.tmx", "--tm", "ACME", "--json")
    assert "English → German: 11 pairs, 1 doubtful, 1 sentence unpaired" in done.stderr
    assert "out.doubtful.tmx: 1 doubtful" in done.stderr
    assert (tmp_path / "out.tmx").read_text("utf-8").count("<tu ") == 10
    records = json_lines(done.stdout)
    assert [record["status"] for record in records] == ["sure"] * 7 + ["doubtful"] + ["sure"] * 3 + ["unpaired"]
    assert (records[1]["source"], records[1]["target"]) == (ENGLISH[1], GERMAN[1])
    assert "exists already" in dragoman("tm", "align", source, target, "-o", tmp_path / "out.tmx", expect=1).stderr
    drafted = tmp_path / "new.txt"
    dragoman("translate", source, "--to", "de", "--tm", "ACME", "--engine", "none", "-o", drafted, expect=3)
    assert drafted.read_text("utf-8").split("\n\n")[6:8] == [GERMAN[6], ENGLISH[7]]


@needs_shared
def test_news_with_a_missing_section(align):
    news = shared_rows("ntrex/en-de.dev")[:160]
    bitext = align([row["src"] for row in news], [row["ref"] for row in news[:40] + news[120:]])
    missing = " ".join(row["src"] for row in news[40:120])
    inside = [pair.state for pair in bitext.pairs if pair.sources and pair.sources[0].plain in missing]
    assert len(inside) >= 80
    assert set(inside) == {PairState.UNPAIRED}
    assert sum(pair.state is PairState.SURE for pair in bitext.pairs) >= 72


def test_a_memorys_export_keeps_its_doubtful_pairs_apart_too(align, library, tmp_path):
    save_to_memory(library, align(ENGLISH, OUTDATED), "ACME")
    assert export_memory(library, store.get_memory(library, "ACME").id, tmp_path / "a.tmx") == len(ENGLISH) - 1
    assert [ENGLISH[7] in (tmp_path / name).read_text("utf-8") for name in ("a.tmx", "a.doubtful.tmx")] == [False, True]
