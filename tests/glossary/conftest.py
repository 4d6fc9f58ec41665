import itertools

import pytest

from dragoman.glossary.concepts import Concept, Term
from dragoman.glossary.files import ImportChoices
from dragoman.glossary.importing import import_glossary
from dragoman.glossary.matching import Terminology
from dragoman.glossary.store import all_concepts, create_glossary, save_concept
from dragoman.library.database import Library


@pytest.fixture
def library(home):
    with Library(home) as opened:
        yield opened


@pytest.fixture
def glossary(library):
    """Make a glossary of concepts, and return its id."""
    numbers = itertools.count(1)

    def make(*concepts):
        glossary_id = create_glossary(library, f"glossary {next(numbers)}").id
        for concept in concepts:
            save_concept(library, glossary_id, concept)
        return glossary_id

    return make


@pytest.fixture
def terminology(library, glossary):
    """The terminology of one glossary of pairs of terms."""

    def make(*pairs, source="en", target="de"):
        concepts = [Concept((Term(one, source), Term(other, target))) for one, other in pairs]
        return Terminology(library, [glossary(*concepts)], source, target)

    return make


@pytest.fixture
def write(tmp_path):
    def file(content, name="terms.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return file


@pytest.fixture
def imported(library, glossary):
    """Import a file into a new glossary, and return its concepts."""

    def run(path, **choices):
        glossary_id = glossary()
        import_glossary(library, glossary_id, path, choices=ImportChoices(**choices))
        return list(all_concepts(library, glossary_id))

    return run
