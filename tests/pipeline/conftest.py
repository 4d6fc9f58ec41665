import pytest

from dragoman.pipeline.job import Engine, Job, Preset, Segment
from dragoman.pipeline.pipeline import Pipeline
from dragoman.pipeline.references import references
from dragoman.text.tagged import Text


@pytest.fixture
def drafts(t5_small, tmp_path):
    """Drafts from the real t5-small, with a memory and a glossary given as rows of a table."""

    def run(*sources, memory=(), glossary=(), target="de", **options):
        files = []
        for name, rows in (("memory.tsv", memory), ("glossary.tsv", glossary)):
            header = ["en", target, "status"][: max(map(len, rows), default=2)]
            (tmp_path / name).write_text("\n".join(map("\t".join, [header, *rows])), encoding="utf-8")
            files.append([str(tmp_path / name)] if rows else [])
        options = {"models": (t5_small.id,), "engine": Engine.AUTO, "preset": Preset.FAST} | options
        segments = [Segment(Text.parse(source) if isinstance(source, str) else source) for source in sources]
        with references(*files, ("en", target)) as found, Pipeline(Job("en", target, **options), *found) as pipeline:
            return [draft for _, draft in sorted(pipeline.draft(segments), key=lambda pair: pair[0])]

    return run
