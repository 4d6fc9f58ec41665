"""A link from one file to a heading of another still works when both are translated."""

import re
import subprocess
import sys

import pytest

from dragoman.projects.intake.adding import add_file

PAGE = "# Making tea\n\n## Boiling water\n\n## Serving\n"


@pytest.mark.parametrize(
    ("name", "link"),
    [
        ("tea.md", "[a](../guide/tea.md#boiling-water)"),
        ("tea.md", "[a]: /docs/tea/#boiling-water"),
        ("green tea.md", '<a href="green%20tea.html#boiling-water">a</a>'),
        ("tea.md", '[a]({{< ref "tea#boiling-water" >}})'),
        ("index.md", "[a](./#boiling-water)"),
    ],
)
def test_a_project_keeps_the_anchors_that_its_other_files_link_to(start, library, name, link):
    work = start(PAGE, file=name)
    others = "[b](coffee.md#serving) [c](https://example.org/tea#serving)"
    add_file(library, work.project, work.file("other.md", f"{link}\n\n{others}\n"))
    work.confirm(1, "Wasser kochen")
    work.confirm(2, "Servieren")
    assert work.delivered == '# Making tea\n\n## <a id="boiling-water"></a>Wasser kochen\n\n## Servieren\n'


def test_a_folder_that_is_translated_in_one_go_keeps_them_too(tmp_path):
    (tmp_path / "site/tea").mkdir(parents=True)
    (tmp_path / "site/tea/README.md").write_text(PAGE)
    (tmp_path / "site/start.md").write_text("See [how](tea/#serving).\n")
    command = [sys.executable, "-m", "dragoman", "translate", "site", "--to", "de", "--engine", "pseudo"]
    subprocess.run(command, cwd=tmp_path, check=False, capture_output=True)
    assert re.findall('id="(.+)"', (tmp_path / "site.de/tea/README.md").read_text(encoding="utf-8")) == ["serving"]
