"""Messages keep their codes in the library, and the English of earlier formats stays readable."""

import json
import sqlite3
from contextlib import closing

import pytest

from dragoman.library import preferences, user_data
from dragoman.library.database import FILE_NAME, Library
from dragoman.library.preferences import read_settings
from dragoman.library.rows import pack_message, unpack_message
from dragoman.projects.checks.checking import record_verdicts
from dragoman.projects.documents import list_documents
from dragoman.projects.intake import adding
from dragoman.projects.project import find_project
from dragoman.projects.steps import next_steps, undo
from dragoman.quality.findings import Finding, Severity
from dragoman.quality.verdict import Verdict
from dragoman_messages.message import Message, verbatim
from tests.library.test_formats import frozen
from tests.projects.jobs import Work


def parts(message):
    return str(message), message.code, message.values, message.subjects


@pytest.mark.parametrize("words", ["", "shorter", "{count}", '{"text":', '{"text":"a","code":"projects.none"}'])
def test_words_without_a_code_stay_words(words):
    assert parts(unpack_message(pack_message(words))) == parts(verbatim(words))


def test_reasons_findings_warnings_and_steps_keep_their_codes(home, tmp_path, monkeypatch):
    message = Message("projects.skipped", parts=[Message("projects.none"), "Übersicht"]).about("a.txt")
    monkeypatch.setattr(adding, "dry_run", lambda *_: message)
    with Library() as library:
        work = Work.start(library, tmp_path, "Stop here.\n\nStop here.")
        work.confirm(0, "Halt.")
        # The same words without a code are what an earlier format holds. A new check replaces them.
        for words in (str(message), message):
            verdict = Verdict((Finding("numbers.missing", Severity.ERROR, words, (0, 4)),))
            record_verdicts(library, work.project.id, [(work.rows[0], verdict)])
        assert work.rows[0].findings == verdict.findings
        assert parts(work.rows[0].findings[0].message) == parts(message)
        assert work.rows[1].reason.code == "projects.repeats-confirmed"
        assert next_steps(library, work.project.id)[0].code == "projects.step.confirm"
        (document,) = list_documents(library, work.project.id)
        assert parts(document.warnings[0].values["cause"]) == parts(message)
        adding.update_file(library, work.project, document, work.file("b.txt", "Stop here.\n\nStop there."))
        assert work.rows[1].reason.code == "projects.source-changed"


def test_the_english_of_format_3_stays_and_a_withdrawn_match_is_still_known(home, tmp_path):
    withdrawn = "the wording of its match was withdrawn"
    (home / FILE_NAME).write_bytes(frozen(3))
    with closing(sqlite3.connect(home / FILE_NAME)) as old, old:
        old.execute("UPDATE segments SET reason = iif(id = 1, '85% match', ?)", (withdrawn,))
        old.execute("UPDATE documents SET warnings = ?", (json.dumps(["skipped 2 images"]),))
        statement = "UPDATE step_rows SET content = json_set(content, '$.reason', ?) WHERE table_name = 'segments'"
        old.execute(statement, (withdrawn,))
    with Library() as library:
        work = Work(library, find_project(library, "job"), tmp_path)
        assert [(row.reason, row.reason.code) for row in work.rows] == [
            ("85% match", ""),
            (withdrawn, "projects.match-withdrawn"),
            ("repeats a confirmed segment", "projects.repeats-confirmed"),
        ]
        assert list_documents(library, work.project.id)[0].warnings == ("skipped 2 images",)
        assert next_steps(library, work.project.id)[0] == "Confirm"
        undo(library, work.project.id)
        assert work.rows[0].reason.code == "projects.match-withdrawn"


def test_no_kind_of_user_data_stays_in_the_settings(home):
    kinds = [each for each in vars(user_data).values() if isinstance(each, user_data.UserData)]
    newer = "CHECK_PROFILE FOLLOWED_STEP LAST_LANGUAGE IS_REVISION FILTERS AUTOCORRECT ALLOWED_SITES"
    for never_kept_there in newer.split():
        kinds.remove(getattr(user_data, never_kept_there))
    keys = {each.key for each in vars(preferences).values() if isinstance(each, preferences.Preference)}
    assert keys.isdisjoint(kind.name for kind in kinds)
    endings = {"words": ".de", "reviews": ".en-de", "pass mark": ".ab12", "sample": ".risk.ab12"}
    settings = {kind.name + endings.get(kind.name, ""): kind.default for kind in kinds} | dict.fromkeys(keys, "")
    (home / "settings.json").write_text(json.dumps(settings))
    Library().close()
    assert read_settings().keys() == keys
