import pytest

from dragoman.pipeline import aligning
from dragoman.pipeline.job import EngineChoice, Job, Preset, Segment
from dragoman.pipeline.pipeline import Pipeline
from dragoman.pipeline.references import references
from dragoman.text.tagged import Text
from tests.pipeline.doubles import DOUBLES, Double, HasOpusVocabulary, put_in_place
from tests.support import needs_shared

_MODELS = [pytest.param(kind, marks=[needs_shared] * (kind is HasOpusVocabulary)) for kind in (Double, *DOUBLES)]


class _LastingAligner(aligning.DraftAligner):
    def close(self):
        pass


@pytest.fixture(scope="package")
def lasting_aligner():
    """Starting the encoder would take most of each test's time."""
    aligner = _LastingAligner()
    yield aligner
    super(_LastingAligner, aligner).close()


@pytest.fixture(scope="package")
def double_of(t5_small, tmp_path_factory):
    made = {}

    def of(kind):
        return made.get(kind) or made.setdefault(kind, kind(t5_small, tmp_path_factory.mktemp("double") / "model"))

    return of


@pytest.fixture(params=_MODELS, ids=lambda kind: "T5" if kind is Double else kind.__name__)
def drafts(request, t5_drafts, double_of, lasting_aligner, monkeypatch):
    """Drafts from t5-small, and then from each double."""
    put_in_place(double_of(request.param), monkeypatch)
    monkeypatch.setattr(aligning, "DraftAligner", lambda *_: lasting_aligner)
    return t5_drafts


@pytest.fixture
def t5_drafts(t5_small, tmp_path):
    """Drafts from the real t5-small in its own process, with a memory and a glossary given as rows of a table."""

    def run(*sources, memory=(), glossary=(), target="de", **options):
        files = []
        for name, rows in (("memory.tsv", memory), ("glossary.tsv", glossary)):
            header = ["en", target, "status"][: max(map(len, rows), default=2)]
            (tmp_path / name).write_text("\n".join(map("\t".join, [header, *rows])), encoding="utf-8")
            files.append([str(tmp_path / name)] if rows else [])
        options = {"models": (t5_small.id,), "engine": EngineChoice.AUTO, "preset": Preset.FAST} | options
        segments = [Segment(Text.parse(source) if isinstance(source, str) else source) for source in sources]
        with references(*files, ("en", target)) as found, Pipeline(Job("en", target, **options), *found) as pipeline:
            return [draft for _, draft in sorted(pipeline.draft(segments), key=lambda pair: pair[0])]

    return run
