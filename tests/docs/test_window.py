"""The keys and menu items that the manual names are the window's."""

import re

from dragoman.gui.actions import ACTIONS, MENUS
from tests.docs.pages import PAGES, each_page

KEY = re.compile(r"\b(?:(?:Ctrl|Alt|Shift)\+)+(?:\w+|[.,=-])|\bF\d\d?\b")
# Keys of the terminal, of text fields and of dialogs, which are no actions.
OTHER_KEYS = {"Ctrl+C", "Ctrl+Alt", "Shift+Enter", "Shift+Tab"}
KEYS_OF_PAGES = {"reference/aligning": {"Alt+Up", "Ctrl+S"}}
ACTION_KEYS = {action.key.replace("Return", "Enter") for action in ACTIONS.values() if KEY.fullmatch(action.key)}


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
