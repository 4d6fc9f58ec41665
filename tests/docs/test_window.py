"""The keys, menu items, buttons and fields that the manual names are the window's."""

import ast
import re
import tomllib
from functools import cache

import pytest

from dragoman.gui.actions import ACTIONS, MENUS
from dragoman_messages.message import CATALOGUE
from tests.docs.pages import GUIDE, PAGES, each_page
from tests.support import ROOT

KEY = re.compile(r"\b(?:(?:Ctrl|Alt|Shift)\+)+(?:\w+|[.,=-])|\bF\d\d?\b")
# Keys of the terminal, of text fields and of dialogs, which are no actions.
OTHER_KEYS = {"Ctrl+C", "Ctrl+Alt", "Shift+Enter", "Shift+Tab"}
KEYS_OF_PAGES = {"reference/memories": {"Alt+Up", "Ctrl+S"}}
ACTION_KEYS = {action.key.replace("Return", "Enter") for action in ACTIONS.values() if KEY.fullmatch(action.key)}
# The action that the guide means by each key.
GUIDE_KEYS = {
    "Ctrl+Enter": "confirm", "Ctrl+Shift+Enter": "confirm_here_only", "Ctrl+Shift+R": "mark_reviewed",
    "Ctrl+Down": "next_segment", "Ctrl+Up": "previous_segment", "Alt+U": "next_unconfirmed", "F8": "next_risky",
    "Ctrl+Z": "undo", "Ctrl+Y": "redo", "Ctrl+,": "insert_tag", "Ctrl+Shift+S": "copy_source",
    "Ctrl+0": "apply_machine", "Ctrl+1": "apply_1", "Ctrl+2": "apply_2", "F3": "concordance",
    "Ctrl+K": "look_up",
    "Alt+1": "insert_term_1", "Alt+2": "insert_term_2", "Ctrl+Shift+T": "add_term",
    "Ctrl+Right": "take_word", "Ctrl+Shift+Right": "take_rest", "Alt+Down": "show_alternatives",
    "Ctrl+F": "find", "Ctrl+H": "replace", "Ctrl+F8": "filter_risky", "Ctrl+Shift+X": "clear_filter",
    "Ctrl+T": "split", "Ctrl+J": "merge", "Ctrl+L": "toggle_lock", "Ctrl+M": "comment", "Ctrl+Shift+M": "mark_error",
    "F5": "pretranslate", "Ctrl+.": "stop_jobs", "Ctrl+F7": "check_all", "Ctrl+D": "dismiss_finding",
    "F2": "fix", "Shift+F2": "rewrite", "Alt+Y": "accept_proposal", "Alt+N": "reject_proposal",
    "Shift+F9": "show_true_pages", "Ctrl+F9": "open_trial",
    "F7": "correct_spelling", "Ctrl+E": "deliver", "Ctrl+R": "toggle_reading",
    "F1": "show_shortcuts", "Ctrl+Shift+P": "show_palette", "Alt+C": "apply_correction",
    "Ctrl+B": "bold", "Ctrl+I": "italic", "Ctrl+U": "underline", "Alt+O": "show_outline",
    "Shift+F7": "show_all_findings",
}  # fmt: skip


@each_page
def test_its_keys_exist(page):
    assert set(KEY.findall(page.prose)) - ACTION_KEYS - OTHER_KEYS - KEYS_OF_PAGES.get(page.name, set()) == set()


def test_the_editors_page_has_every_key():
    prose = PAGES["reference/editor"].prose
    numbered = {f"{held}+{number}" for held in re.findall(r"(\w+)\+1 to 9", prose) for number in range(1, 10)}
    assert ACTION_KEYS - set(KEY.findall(prose)) - numbered == set()


@each_page
def test_its_menu_items_exist(page):
    for menu, groups in MENUS.items():
        titles = tuple(action.title.rstrip("…") for group in groups for action in group)
        for named in re.findall(rf"\b{menu.replace('&', '')} > (?=(.{{1,60}}))", page.prose):
            assert named.startswith(titles), f"{menu} > {named}"


def test_the_guides_keys_do_what_it_says():
    assert {key for page in GUIDE for key in KEY.findall(page.prose)} == set(GUIDE_KEYS)
    assert {ACTIONS[name].key.replace("Return", "Enter"): name for name in GUIDE_KEYS.values()} == GUIDE_KEYS


@cache
def window_texts():
    """Every text that the window can show. Of one such as "Fast: the first good draft", the name counts too."""
    trees = [ast.parse(path.read_text("utf-8")) for path in ROOT.glob("app/dragoman/gui/**/*.py")]
    calls = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)]
    texts = [getattr(call.args[0], "value", "") for call in calls if getattr(call.func, "id", "") == "tr"]
    texts += [text for path in CATALOGUE.glob("*.toml") for text in tomllib.loads(path.read_text("utf-8")).values()]
    return {name for text in texts if isinstance(text, str) for name in (text, text.partition(": ")[0])}


@pytest.mark.parametrize("page", [*GUIDE, PAGES["reference/editor"]], ids=lambda page: page.name)
def test_its_names_in_bold_are_the_windows(page):
    # Bold type that begins in lower case or ends a sentence is only emphasis.
    names = [" ".join(bold.split()) for bold in re.findall(r"\*\*(.+?)\*\*", page.text, re.DOTALL)]
    names = {name for name in names if name[0].isupper() and not name.endswith(".")}
    assert names - window_texts() == set()
