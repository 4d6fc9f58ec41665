"""What a bilingual file supplies to a project, also to one that an earlier release stored."""

import pytest

from dragoman.formats.units import Status
from dragoman.projects.delivery.translations import original_of
from dragoman.projects.edits import editing
from dragoman.projects.intake.rereading import reads_as_stored
from dragoman.projects.steps import target_columns
from dragoman.text.tagged import Text

FILE = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="a" datatype="html" source-language="en" target-language="de"><body>
<trans-unit id="1"><source>Pay <ph id="1">{sum}</ph> now.</source>
<target state="translated">Zahle <ph id="1">{fee}</ph> jetzt.</target></trans-unit>
<trans-unit id="2"><source>Keep it dry and cool.</source><target state="new">Trocken lagern.</target></trans-unit>
<trans-unit id="3" translate="no"><source>Aqua Boil</source></trans-unit>
</body></file></xliff>"""


@pytest.fixture
def work(start):
    return start(FILE, file="a.xlf")


def is_current(work):
    about = work.library, work.project, work.document
    return reads_as_stored(*about, original_of(*about))


def store_as_before(work, at, target, status):
    """As release 0.2.0 took the file's target."""
    row = work.rows[at]
    columns = target_columns(Text.parse(target, row.source)) | {"status": status, "touched": True, "origin": "file"}
    with work.library.transaction() as connection:
        settings = ", ".join(f"{name} = :{name}" for name in columns)
        connection.execute(f"UPDATE segments SET {settings} WHERE id = :id", columns | {"id": row.id})


def test_after_clearing_and_retyping_the_sources_code_is_delivered(work):
    assert work.targets == ["Zahle <2/> jetzt.", "", ""]
    editing.clear_targets(work.library, work.project.id, work.ids[:1])
    work.confirm(0, "Zahle <1/> jetzt.")
    assert is_current(work)
    assert ("{fee}" in work.delivered, work.delivered.count("{sum}")) == (False, 2)


@pytest.mark.parametrize(
    ("at", "target", "status"), [(0, "Zahle <1/> jetzt.", Status.CONFIRMED), (1, "Trocken lagern.", Status.DRAFT)]
)
def test_a_target_that_an_earlier_release_misread_is_noticed_unless_a_person_has_seen_to_it(work, at, target, status):
    assert is_current(work)
    store_as_before(work, at, target, status)
    assert not is_current(work)
    work.confirm(at, target.replace(".", "!"))
    assert is_current(work)
