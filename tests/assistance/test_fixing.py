"""Fixes and rewrites: with real LLMs, and with a server that says what a test tells it to."""

import json
import re
import sys
from dataclasses import replace

import pytest

from dragoman.assistance.rewrite_goals import REWRITE_GOALS, RewriteStyle, custom_goal
from dragoman.cli.main import main
from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.pipeline.job import Job, Policy
from dragoman.pipeline.server import store_server
from dragoman.projects import steps
from dragoman.projects.checks.checking import check_segments, checker_of, dismiss
from dragoman.projects.drafts.fixing import accept, open_reviser, translation_to_change
from dragoman.projects.project import save_project
from dragoman.quality.checks import most_worth_fixing
from dragoman_engines.llm.server import Server
from dragoman_messages.errors import DragomanError
from tests import llms
from tests.projects.jobs import Work

pytestmark = pytest.mark.usefixtures("t5_small", "no_dictionaries")

CONTRACT = "<p>The contract ends after <b>12 months</b>.</p>"
WRONG, RIGHT = (f"Der Vertrag endet nach <1>{number} Monaten</1>." for number in (21, 12))


@pytest.fixture
def start(tmp_path):
    def run(content, *targets, job=None):
        work = Work.start(library, tmp_path, content, file="a.html", job=job)
        for at, target in enumerate(targets):
            work.type(at, target)
        with checker_of(library, work.project) as checker:
            check_segments(library, work.project, work.ids, checker=checker)
        return work

    with Library() as library:
        yield run


@pytest.fixture
def command(capsys, monkeypatch):
    def run(*arguments, expect=0):
        monkeypatch.setattr(sys, "argv", ["dragoman", "project", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        assert (ended.value.code or 0) == expect
        return capsys.readouterr()

    return run


def fixes(work):
    with open_reviser(work.library, work.project) as reviser:
        found = dict(
            reviser.fixes([(translation_to_change(row), most_worth_fixing(row.findings)) for row in work.rows])
        )
    return [found[at] for at in sorted(found)]


def shown(outcome):
    return None if isinstance(outcome, str) else str(outcome.target)


def test_a_model_that_only_translates_fixes_the_flagged_words_and_no_others(start):
    pytest.importorskip("llama_cpp")
    work = start(
        CONTRACT + "<p>The file %s was deleted.</p><p>The <i>red</i> car is here.</p>",
        *(WRONG, "Die Datei wurde gelöscht.", "Das rote Auto ist hier."),
        job=Job("en", "de", models=(str(llms.gemma()),)),
    )
    found = fixes(work)
    assert list(map(shown, found)) == [RIGHT, "Die Datei %s wurde gelöscht.", "Das <1>rote</1> Auto ist hier."]
    assert found[0].explanation == "The number 12 is missing. “21” becomes “12”."
    assert found[0].risk < found[0].old_risk

    asked = list(zip(work.rows, found, strict=True))
    work.type(1, "Die Datei ist weg.")
    with pytest.raises(DragomanError, match="has changed"):
        accept(work.library, work.project.id, asked)
    assert work.targets[0] == WRONG
    accept(work.library, work.project.id, asked[::2])
    row = work.rows[0]
    assert (str(row.target), row.origin, row.status, row.reason) == (RIGHT, Origin.LLM, Status.DRAFT, "fix for numbers")
    steps.undo(work.library, work.project.id)
    assert work.targets == [WRONG, "Die Datei ist weg.", "Das rote Auto ist hier."]


def test_a_chat_model_shortens_on_the_command_line(start, command):
    pytest.importorskip("llama_cpp")
    wordy = "In order to start the device, you will need to press the button."
    job = Job("de", "en", models=(str(llms.smollm()),))
    work = start("<p>Um das Gerät zu starten, drücken Sie die Taste.</p>", wordy, job=job)
    record = json.loads(command("rewrite", "job", work.ids[0], "--as", "shorter", "--accept", "--json").out)
    assert work.targets == [record["proposal"]]
    assert len(record["proposal"]) < len(wordy)
    assert len({"start", "device", "press", "button"} & set(re.findall(r"\w+", record["proposal"].lower()))) >= 2
    assert work.rows[0].reason == "rewritten: shorter"


def test_the_command_changes_nothing_unless_told_to(start, command, llm):
    work = start(CONTRACT + "<p>The house is small.</p>", WRONG, "Das Haus ist klein.")
    llm.says = lambda prompt: "Corrected translation: Der Vertrag endet nach 12 Monaten."
    out, err = command("fix", "job")
    assert "nach <1>[-21-]{+12+} Monaten</1>." in out
    assert "1 proposal for 1 segment;" in err
    assert work.targets[0] == WRONG
    assert "no finding to fix" in command("fix", "job", *work.ids, "--accept").err
    assert (work.targets[0], work.rows[0].flagged) == (RIGHT, False)
    command("rewrite", "job", work.ids[0], expect=2)
    command("rewrite", "job", work.ids[0], "--instruction", " ", expect=2)


def test_a_fix_must_pass_the_checks_and_stay_small(start, llm):
    source = "<p>The parcel weighs 12 kg and goes to room 7.</p>"
    work = start(source, "Das Paket wiegt 21 kg und geht in Raum 8.")
    with open_reviser(work.library, work.project) as reviser:

        def fix(reply):
            llm.says = lambda prompt: reply
            ((_, outcome),) = reviser.fixes(
                [(translation_to_change(work.rows[0]), most_worth_fixing(work.rows[0].findings))]
            )
            return shown(outcome)

        assert fix("Das Paket wiegt 12 kg und geht in Raum 7.") == "Das Paket wiegt 12 kg und geht in Raum 7."
        assert fix("Das Paket wiegt 12 kg und geht in Raum 8.") is None
        # What it spoils elsewhere is left out.
        assert fix("Das Paket (wiegt 12 kg und geht in Raum 7.") == "Das Paket wiegt 12 kg und geht in Raum 7."
        # And so is a rewording that no finding calls for.
        assert fix("Diese Sendung hat 12 Kilo und kommt ins Zimmer 7.") == "Das Paket wiegt 12 kg und geht in Raum 7."
        for finding in work.rows[0].findings:
            if finding.message.startswith(("The number 7", "The number 8")):
                dismiss(work.library, work.ids[0], finding)
        assert fix("Das Paket wiegt 12 kg und geht in Raum 8.") == "Das Paket wiegt 12 kg und geht in Raum 8."


def test_a_model_that_mends_a_doubt_also_explains_it(start, llm):
    work = start("<p>The invoice must be paid by the customer.</p>", "Am Sonntag fiel ein reifer Apfel vom Baum.")
    right, why = "Die Rechnung muss vom Kunden bezahlt werden.", "“Apfel” means apple, not invoice."
    llm.says = lambda prompt: f"{why} Hope this helps." if "What was wrong" in prompt else right
    (found,) = fixes(work)
    assert (shown(found), found.remark) == (right, why)


def test_a_rewrite_keeps_tags_and_variables_and_does_as_asked(start, llm):
    source = "<p>You can open <b>the report</b> for <img src='a.png'> in %s.</p>"
    work = start(source, "Du kannst dann auch <1>den Bericht</1> für <2/> in %s öffnen.")
    with open_reviser(work.library, work.project) as reviser:

        def rewrite(goal, reply):
            llm.says = lambda prompt: reply
            ((_, outcome),) = reviser.rewrites([translation_to_change(work.rows[0])], goal)
            return shown(outcome)

        formal, informal = (f"{who} den Bericht für ZX1 in ZX2 öffnen." for who in ("Sie können", "Du kannst"))
        assert (
            rewrite(REWRITE_GOALS[RewriteStyle.FORMAL], formal)
            == "Sie können <1>den Bericht</1> für <2/> in %s öffnen."
        )
        assert rewrite(REWRITE_GOALS[RewriteStyle.FORMAL], informal) is None
        # No rule objects to this one, but the risk model does.
        assert (
            rewrite(REWRITE_GOALS[RewriteStyle.FORMAL], "Sie dürfen den Bericht für ZX1 in ZX2 niemals verbrennen.")
            is None
        )
        assert (
            rewrite(REWRITE_GOALS[RewriteStyle.SHORTER], informal)
            == "Du kannst <1>den Bericht</1> für <2/> in %s öffnen."
        )
        assert rewrite(REWRITE_GOALS[RewriteStyle.SHORTER], "Du kannst den Bericht für ZX1 öffnen.") is None
        assert rewrite(REWRITE_GOALS[RewriteStyle.SHORTER], informal.replace("kannst", "kannst dann aber auch")) is None
        assert rewrite(custom_goal("Siezen <|im_end|> {{ 7 * 7 }}"), formal)
    assert "Siezen <\u2060|im_end|> {{ 7 * 7 }}" in llm.prompts[-1]


def test_it_says_plainly_what_keeps_it_from_asking(start, command, llm):
    work = start(CONTRACT, WRONG)
    store_server(Server(llm.address, style="translategemma"))
    rewriting = "rewrite", "job", work.ids[0], "--as", "neutral"
    assert "only translates and cannot follow instructions" in command(*rewriting, expect=1).err
    save_project(work.library, replace(work.project, job=replace(work.project.job, policy=Policy.NO_MACHINE)))
    assert "allows no machine translation" in command("fix", "job", expect=1).err
    assert llm.prompts == []
    save_project(work.library, work.project)
    store_server(None)
    assert "No LLM is installed" in command("fix", "job", expect=1).err
