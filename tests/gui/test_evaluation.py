from dataclasses import replace

from dragoman.memory.importing import import_memory
from dragoman.pipeline.job import Policy
from dragoman.projects.project import get_project, save_project
from dragoman.projects.resources import attached_memories
from tests.evaluation.test_holdout import PAIRS, table
from tests.support import T5_SMALL


def test_the_winner_of_a_comparison_becomes_the_projects_model(me, t5_small):
    project = me.open(["One."]).project
    import_memory(me.library, attached_memories(me.library, project.id)[0].id, table(me.folder / "m.csv", PAIRS[:8]))
    me.command("which engine")
    dialog, results = me.dialog, me.dialog.results
    me.rest()
    for models, box in dialog.routes.items():
        box.setChecked(models == (T5_SMALL,))
    me.click("Compare")
    me.rest()
    assert {bar.name for bar in results.chart.bars} == {"t5-small", "t5-small, adapted"}
    assert results.table.model().index(0, 1).data().startswith(f"{results.chart.bars[0].value:.1f} ±")
    assert "too few segments" in results.verdict.text()
    assert [card.caption for card in results.versions.cards][:2] == ["Source", "Reference"]
    assert len(results.segments.ids) == len(results.versions.cards) == 4
    assert not dialog.grab().isNull()

    me.will_choose(me.folder / "report.html")
    me.click("Save the report")
    me.rest()
    assert "t5-small, adapted" in (me.folder / "report.html").read_text(encoding="utf-8")
    me.click("Use t5-small")
    assert get_project(me.library, project.id).job.models == (T5_SMALL,)


def test_no_model_is_compared_on_the_memory_of_a_client_who_allows_none(me, t5_small, dragoman):
    project = me.open(["One."]).project
    (memory,) = attached_memories(me.library, project.id)
    import_memory(me.library, memory.id, table(me.folder / "m.csv", PAIRS[:8]))
    save_project(me.library, replace(project, job=replace(project.job, policy=Policy.NO_MACHINE)))
    me.command("which engine")
    me.rest()
    for models, box in me.dialog.routes.items():
        box.setChecked(models == (T5_SMALL,))
    me.click("Compare")
    me.rest()
    assert "allows no machine translation" in me.message
    assert project.name in dragoman("evaluate", "--tm", memory.name.upper(), "--model", T5_SMALL, expect=1).stderr


def test_files_are_scored_with_no_project_and_no_memory(me, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(me.folder / "no models"))
    me.command("which engine")
    me.click("Compare")
    assert "Choose a memory" in me.message
    (lines := me.folder / "lines.txt").write_text("\n".join(target for _, target in PAIRS), encoding="utf-8")
    me.will_choose(lines)
    me.click("Score files")
    me.rest()
    assert me.dialog.results.verdict.text().startswith("lines.txt scores 100.0 chrF")
    assert not me.dialog.use.isVisible()
