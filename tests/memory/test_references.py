from dragoman.memory.store import create_memory, find_memory
from dragoman.pipeline.references import references
from dragoman.text.tagged import Text


def test_a_file_and_a_named_memory_can_conflict(bench, tmp_path):
    bench.add("Close the door.", "Tür zu.")
    bench.add("Open the door.", "Tür auf.")
    path = tmp_path / "new.csv"
    path.write_text("en,de\nClose the door.,Tür schließen.\nOpen the door.,Tür auf.\n", encoding="utf-8")
    with references([str(path), "client"], (), ("en", "de")) as (memories, _):
        closing, opening = (memories.search(Text(source)) for source in ("Close the door.", "Open the door."))
    assert [(match.score, match.labels) for match in closing] == [(99, ("conflict",))] * 2
    assert [match.score for match in opening] == [100]


def test_references_in_other_languages_are_named(bench, tmp_path):
    bench.add("Close the door.", "Tür zu.")
    path = tmp_path / "terms.csv"
    path.write_text("en,de\ndoor,Tor\n")
    for languages, causes in ((("de", "en"), []), (("en", "fr"), ["nothing from en into fr", "no terms in French"])):
        notices = []
        with references(["client"], [str(path)], languages, notify=notices.append):
            assert all(cause in notice for cause, notice in zip(causes, notices, strict=True))


def test_case_does_not_count_in_a_name(bench):
    memory = create_memory(bench.library, "Müller")
    assert find_memory(bench.library, " MU\u0308LLER") == memory
