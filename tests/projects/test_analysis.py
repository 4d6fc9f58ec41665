import random
from collections import Counter

import openpyxl
import pytest

from dragoman.memory.score import similarity
from dragoman.projects.counting import count_words
from dragoman.projects.edits import editing
from dragoman.projects.intake.attaching import attach_memory_file
from dragoman.projects.reports.analysis import analyse, analyse_project, combined
from dragoman.projects.reports.bands import DEFAULT_RATES, AnalysedSegment, Band, band_of
from dragoman.text.tagged import Text
from tests.memory.helpers import Bench
from tests.support import json_lines


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("A well-known café isn't 12.5% off", 6),
        ("See https://example.com/a/b – or not !", 4),
        ("Wait—now", 2),
        ("<1>Bo</1>ld and <2/> more", 3),
        ("ドアを開けて USB 3.0。", 8),
        ("문을 여세요", 2),
        ("• …", 0),
    ],
)
def test_words_are_counted_as_a_word_processor_counts_them(text, words):
    assert count_words(Text.parse(text)) == words


def sentence(letter, changed=0):
    """Twenty words, of which so many at the end differ from those in the memory."""
    return " ".join(f"{letter}{'x' * (at >= 20 - changed)}{chr(97 + at)}" for at in range(20))


def test_each_segment_falls_in_its_band(start):
    lines = {
        Band.CONTEXT: sentence("a"),
        Band.EXACT: sentence("b"),
        Band.FUZZY_95: sentence("c", 1),
        Band.FUZZY_85: sentence("d", 2),
        Band.FUZZY_75: sentence("e", 5),
        Band.FUZZY_50: sentence("f", 8),
        Band.NEW: sentence("g"),
        Band.INTERNAL: sentence("g", 3),
        Band.REPETITIONS: sentence("b"),
        Band.LOCKED: sentence("h"),
    }
    work = start(list(lines.values()))
    work.confirm(0, "Ziel")
    work.do(editing.lock, 9)
    table = "en,de\n" + "".join(f"{sentence(letter)},Ziel {letter}\n" for letter in "bcdef")
    attach_memory_file(work.library, work.project, work.file("tm.csv", table))
    (analysis,) = analyse_project(work.library, work.project)
    assert {band: (count.segments, count.words) for band, count in analysis.bands.items()} == dict.fromkeys(
        Band, (1, 20)
    )
    assert analysis.bands[Band.NEW].characters == 40
    assert combined([analysis, analysis]).weighted(DEFAULT_RATES) == 40 * sum(DEFAULT_RATES.values()) / 100


def test_the_command_counts_across_files_and_writes_a_sheet(dragoman, tmp_path, home):
    (tmp_path / "=a.txt").write_text("Open the door. Wait here for the bus.\n")
    (tmp_path / "b.txt").write_text("Wait here for the bus.\n")
    (tmp_path / "tm.csv").write_text("en,de\nOpen the door.,Tür auf.\n", encoding="utf-8")
    options = "--from", "en", "--to", "de", "--tm", "tm.csv", "--rate", "100%=50", "--rate", "repetitions=12,5"
    done = dragoman("analyze", "=a.txt", "b.txt", *options, "--json", "-o", "quote.xlsx", cwd=tmp_path)
    first, second = json_lines(done.stdout)
    assert (first["file"], first["words"], first["weighted_words"]) == ("=a.txt", 8, 6.5)
    assert second["bands"]["repetitions"] == {"segments": 1, "words": 5, "characters": 18, "weighted_words": 0.62}
    sheet = openpyxl.load_workbook(tmp_path / "quote.xlsx").active
    assert [row[2] for row in sheet.values if row[0] == "Total"] == [13, 8, 5]
    assert {cell.data_type for cell in sheet["A"] if cell.value} == {"s"}
    assert not (home / "library.sqlite").exists()
    assert "the bands are" in dragoman("analyze", "b.txt", "--rate", "fuzzy=1", cwd=tmp_path, expect=2).stderr


@pytest.mark.parametrize("penalty", [0, 3])
def test_templated_text_has_the_bands_of_a_plain_search_for_each_segment(library, tmp_path, penalty):
    chance = random.Random(penalty)

    def templated():
        words = sentence(chance.choice("abc")).split()[: chance.choice((8, 20))]
        for _ in range(chance.randrange(5)):
            words[chance.randrange(6)] = chance.choice(("red", "Red", "blue,", "7", "12"))
        return " ".join(words)

    bench = Bench(library, tmp_path)
    for _ in range(60):
        source = templated()
        bench.add(source, chance.choice((source, "Ziel")), key=str(chance.random()))
    memories, expected = bench.memories(penalty=penalty), Counter()
    texts = [Text(plain) for plain in dict.fromkeys(templated() for _ in range(200))]
    for at, text in enumerate(texts):
        score = max((match.score for match in memories.search(text, minimum=50)), default=0)
        is_internal = score < 75 and any(similarity(text, earlier, "en") >= 75 for earlier in texts[:at])
        expected[Band.INTERNAL if is_internal else band_of(score)] += 1
    (analysis,) = analyse([("a", [AnalysedSegment(text, "", False) for text in texts])], "en", memories)
    assert Counter({band: count.segments for band, count in analysis.bands.items()}) == expected
    assert len(expected) > 4
