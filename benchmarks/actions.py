"""Every action of the window, and a keystroke, on client_job.py's small job and on its large one.

Each action is taken once, in the real window, in a segment that has a match and a term. Its wait ends when its jobs and
queries have ended and the result is painted. Its stall is the longest gap in a 5 ms timer, until its dialog has closed
again. Drafts are pseudo-translations, and t5-small completes and drafts again. A row of gui/actions.py that is neither
timed nor in UNTIMED is an error.

`python -m benchmarks.actions` prints the slowest. Add `all` for every action, `small` or `large` for one job, and `cpu`
to count stalls in the window's own processor time, which other programs on the machine do not disturb.
"""

import re
import shutil
import statistics
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple
from unittest.mock import patch

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QPushButton

from benchmarks.client_job import LARGE, SMALL, client_files
from benchmarks.driving import client_project, pause, until, window_and_library
from benchmarks.figures import Figure, show
from dragoman.gui.actions import ACTIONS
from dragoman.operations.editor.highlights import Highlight, Look
from dragoman.pipeline.job import EngineChoice, Job, Preset
from dragoman.projects.drafts.pretranslation import pretranslate
from tests.support import T5_SMALL

UNTIMED = {
    "fix": "the LLM's own time, which benchmarks.fixing measures",
    "accept_proposal": "needs the LLM's answer, and is then one edit like apply_1",
    "reject_proposal": "needs the LLM's answer",
    "save_findings": "runs every check first, as check_all does",
    "look_up_on_web": "opens the user's browser",
    "delete_match": "needs a match, and is then one row's deletion",
    "delete_term": "needs a term, and is then one row's deletion",
    "accept_change": "needs a tracked change, and is then one edit like apply_1",
    "reject_change": "needs a tracked change",
    "next_change": "needs a tracked change",
    "add_translation": "aligns two files, which benchmarks.aligning measures",
    "learn_from_memory": "takes the time that it is given",
    "open_original": "starts another program",
    "open_trial": "starts another program, after the work of export",
    "show_true_pages": "LibreOffice's own time",
    "install_kit": "does nothing with a job's text",
}
# In the order of a working day. Plain names are rows of the table, and the others are methods of Day.
NUMBERED = " ".join(name for name, action in ACTIONS.items() if action.number)
STEPS = f"""
open_project next_segment previous_segment last_segment first_segment go_to next_unconfirmed next_risky previous_risky
switch_side switch_side {NUMBERED} apply_best apply_machine insert_term
copy_source clear_target insert_tag undo redo undo undo change_case insert_no_break_space correct_spelling
show_alternatives rewrite toggle_completion toggle_completion take_word take_rest
confirm confirm_here_only confirm_everywhere mark_reviewed mark_draft toggle_lock toggle_lock split merge
comment mark_error show_prompt apply_correction dismiss_finding add_term describe_term concordance
bold italic underline superscript subscript insert_left_to_right_mark insert_right_to_left_mark embed_left_to_right
embed_right_to_left toggle_spaces toggle_spaces show_autocorrect show_outline next_language project_languages
toggle_revision show_changes close_panel toggle_revision compare_states
look_up edit_match edit_term correct_source filter_and_sort saved_filters
find type_a_search find_next replace replace_all undo clear_filter filter_on_selection clear_filter filter_risky
clear_filter select_down select_up select_all confirm_all undo
show_matches show_terms show_findings show_comments show_marks show_history show_documents next_panel toggle_reading
close_panel reset_panels larger_text smaller_text switch_theme switch_theme show_palette take_offer stop_jobs
pretranslate draft_again analyse show_scorecard show_effort choose_flags check_all clear_filter extract_terms
show_all_findings close_panel choose_checks show_inconsistent_terms project_settings project_resources
show_memories show_glossaries show_models compare_engines align_documents show_backups show_doctor show_settings
show_about show_shortcuts send_for_review save_for_review take_review deliver export add_reference save_references
update_document add_files remove_document open_files open_folder close_project open_project close
""".split()
# These run the encoder over every segment, and are stopped after some seconds. Others measure its speed.
CUT_SHORT = {"check_all", "show_inconsistent_terms"}
SECONDS_OF_PATIENCE = 6
TYPING = "a keystroke", "between keys"
SHOWN = 5


class Timing(NamedTuple):
    name: str
    wait: float
    stall: float


class Day:
    """`before_NAME` prepares a step, and is not timed."""

    def __init__(self, window, library, size, clock):
        self.window, self.clock = window, clock
        self.files = shutil.copytree(client_files(size), library.folder / "client")
        self.out, self.chosen = library.folder / "out", self.files / "manual.docx"
        self.project = client_project(library, size, Job("en", "de", preset=Preset.FAST, models=(T5_SMALL,)))
        pretranslate(library, self.project, job=replace(self.project.job, engine=EngineChoice.PSEUDO))

    @property
    def bench(self):
        return self.window.workbench

    def timed(self, name, act):
        ticks, timer = [self.clock()], QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: ticks.append(self.clock()))
        timer.start()
        patience = QTimer(singleShot=True, interval=1000 * SECONDS_OF_PATIENCE)
        if name in CUT_SHORT:
            patience.timeout.connect(self.window.stop_jobs)
        patience.start()
        began = time.perf_counter()
        act()
        self.settle(name)
        name += " (stopped)" * (name in CUT_SHORT and not patience.isActive())
        wait = time.perf_counter() - began
        while shown := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            shown.close()
        pause(0.03)
        stall = max(later - earlier for earlier, later in pairwise([*ticks, self.clock()]))
        return Timing(name, 1000 * wait, 1000 * stall)

    def settle(self, name=""):
        def is_done():
            if not self.bench:
                return self.window.background.is_idle
            services = self.bench.services
            own = {"correct_spelling": services.checking, "show_alternatives": services.completion}
            return self.window.background.is_idle and own.get(name, services.lookups).is_idle

        QApplication.processEvents()
        until(is_done)
        QApplication.processEvents()

    def step(self, name):
        self.window.activateWindow()
        if self.bench:
            self.bench.grid.setFocus()
        getattr(self, f"before_{name}", lambda: None)()
        self.settle()
        answers = {
            "getOpenFileName": lambda *_, **__: (str(self.chosen), ""),
            "getOpenFileNames": lambda *_, **__: ([str(self.chosen)], ""),
            "getExistingDirectory": lambda *_, **__: str(self.files if name == "open_folder" else self.out),
        }
        with patch.multiple(QFileDialog, **answers):
            timing = self.timed(name, self.action(name) if name in ACTIONS else getattr(self, name))
        if self.window.banner.property("failure"):
            raise RuntimeError(f"{name}: {self.window.banner.lines}")
        return timing

    def keystrokes(self):
        """From each key until it is painted, at eight a second, with grey text following."""
        self.before_take_word()
        target = self.bench.grid.target
        target.selectAll()
        for letter in "Die Stadt wurde im Krieg von den Truppen besetzt":

            def press(letter=letter):
                QTest.keyClicks(target, letter)

            yield self.timed("a keystroke", press)
            yield self.timed("between keys", lambda: pause(0.09))._replace(wait=0)

    def action(self, name):
        return self.window.keymap.actions[name].trigger

    def press(self, title):
        buttons = QApplication.activeModalWidget().findChildren(QPushButton)
        next(each for each in buttons if each.text().startswith(title)).click()

    def select_a_word(self):
        for cell in (self.bench.grid.target, self.bench.grid.source):
            longest = max(re.finditer(r"\w+", cell.text.plain), key=lambda word: len(word[0]))
            cell.select(Highlight(*longest.span(), Look.FOUND))
            cell.setFocus()

    before_add_term = before_describe_term = before_concordance = before_filter_on_selection = select_a_word
    before_mark_error = before_show_alternatives = select_a_word

    def before_apply_1(self):
        while not (self.bench.panels.terms.values and self.bench.panels.matches.suggestions[1:]):
            self.action("next_segment")()
            self.settle()

    def before_take_word(self):
        self.action("clear_target")()
        QTest.keyClicks(self.bench.grid.target, "D")
        until(lambda: not self.bench.grid.target.grey.is_blank)

    def before_toggle_lock(self):
        self.bench.grid.go(9)

    def before_split(self):
        self.bench.grid.go(20)
        self.select_a_word()

    def before_take_review(self):
        """The reviewer has changed every segment that has a certain word: about a third."""
        (self.chosen,) = self.out.glob("*.xlf")
        self.chosen.write_text(self.chosen.read_text("utf-8").replace(" óƒ ", " von "), "utf-8")

    def before_add_reference(self):
        self.chosen = self.files / "handbuch.docx"

    def before_update_document(self):
        self.chosen = self.files / "manual.docx"

    def before_add_files(self):
        self.chosen = self.files / "manual.txt"

    def before_export(self):
        self.action("deliver")()

    def before_save_for_review(self):
        self.action("send_for_review")()

    def open_project(self):
        self.window.open_project(self.project.id)

    def type_a_search(self):
        self.bench.filter_bar.search.setText("ţĥé")
        self.bench.filter_bar.apply()

    def replace_all(self):
        self.bench.filter_bar.replacement.setText("die")
        self.bench.filter_bar.replace_all.emit()

    def confirm_all(self):
        self.action("confirm")()

    def save_for_review(self):
        self.press("XLIFF")

    def export(self):
        QApplication.activeModalWidget().folder.setText(str(self.out))
        QApplication.activeModalWidget().go.click()


def timings(size, clock):
    with window_and_library() as (window, library):
        day = Day(window, library, size, clock)
        pause(1)
        for name in STEPS:
            if name == "confirm":
                yield from day.keystrokes()
            yield day.step(name)


def figures(size, taken, count):
    keys = [each for each in taken if each.name == "a keystroke"]
    steps = [each for each in taken if each.name not in TYPING]
    yield Figure(f"{size.name}: a keystroke until it shows, median", statistics.median(k.wait for k in keys), "ms")
    typing = max(each.stall for each in taken if each.name in TYPING)
    yield Figure(f"{size.name}: longest stall while typing", typing, "ms", at_most=100)
    yield Figure(f"{size.name}: wait, median of {len(steps)} steps", statistics.median(s.wait for s in steps), "ms")
    for step in sorted(steps, key=lambda step: -step.wait)[:count]:
        yield Figure(f"{size.name}: wait for {step.name}", step.wait, "ms")
    yield Figure(f"{size.name}: stall, median", statistics.median(step.stall for step in steps), "ms")
    for step in sorted(steps, key=lambda step: -step.stall)[:count]:
        yield Figure(f"{size.name}: stall in {step.name}", step.stall, "ms", at_most=100)


def measure(*options: str) -> Iterator[Figure]:
    if forgotten := ACTIONS.keys() - {*STEPS, *UNTIMED}:
        sys.exit(f"Neither timed nor listed with a reason: {', '.join(sorted(forgotten))}")
    for size in [size for size in (SMALL, LARGE) if size.name in options] or (SMALL, LARGE):
        taken = list(timings(size, time.thread_time if "cpu" in options else time.perf_counter))
        yield from figures(size, taken, None if "all" in options else SHOWN)


if __name__ == "__main__":
    show(measure(*sys.argv[1:]))
