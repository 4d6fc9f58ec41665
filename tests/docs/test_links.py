import pytest

from tests.docs.pages import PAGES, Page, each_page
from tests.support import ROOT

BY_PATH = {page.path.resolve(): page for page in PAGES.values()}


def followed(page, link):
    name, _, anchor = link.partition("#")
    return (page.path.parent / name if name else page.path).resolve(), anchor


@each_page
def test_links_anchors_and_pictures_resolve(page):
    for link in page.links:
        path, anchor = followed(page, link)
        assert path.exists(), link
        assert not anchor or anchor in BY_PATH[path].anchors, link


def test_every_page_and_picture_is_reached_from_the_readme():
    reached = [PAGES["README"].path.resolve()]
    for path in reached:
        if page := BY_PATH.get(path):
            reached += {followed(page, link)[0] for link in page.links}.difference(reached)
    files = [*ROOT.glob("docs/**/*.md"), *ROOT.glob("docs/**/*.png")]
    assert [path.name for path in files if path.resolve() not in reached] == []


@pytest.mark.parametrize("folder", ["guide", "reference"])
def test_a_folders_index_lists_all_its_pages(folder):
    others = {path.name for path in ROOT.glob(f"docs/{folder}/*.md")} - {"README.md"}
    assert others - set(PAGES[f"{folder}/README"].links) == set()


@pytest.mark.parametrize("name", ["packaging/README.md", "training/README.md"])
def test_links_from_outside_the_manual_resolve(name):
    test_links_anchors_and_pictures_resolve(Page(ROOT / name))
