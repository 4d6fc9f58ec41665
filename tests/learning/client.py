"""A client with words of their own, which no model would choose by itself."""

import shutil
from dataclasses import replace
from itertools import product

from dragoman.memory import store
from dragoman.memory.learnt import new_learnt
from dragoman.memory.likeness import Likeness
from dragoman.operations.context import JobContext
from dragoman.operations.memories import import_memory

THINGS = {
    "pump": "Förderwerk", "valve": "Sperrstück", "filter": "Siebkorb", "motor": "Triebwerk", "tank": "Vorratsfass",
    "hose": "Leitrohr", "sensor": "Fühlglied", "cable": "Stromseil", "lid": "Deckblech", "fan": "Windrad",
    "shaft": "Drehholz", "seal": "Dichtband", "frame": "Tragwerk", "switch": "Schaltstück", "belt": "Laufband",
}  # fmt: skip
VERBS = {
    "Check": "prüfen", "Clean": "säubern", "Replace": "tauschen", "Open": "öffnen", "Remove": "abnehmen",
}  # fmt: skip
TIMES = {"daily": "täglich", "first": "zuerst", "now": "jetzt"}
PAIRS = [
    (f"{verb} the {thing} {time}.", f"{THINGS[thing]} {TIMES[time]} {VERBS[verb]}.")
    for verb, thing, time in product(VERBS, THINGS, TIMES)
]
NEWS = "The president told reporters that he would not run in next year's election."


def add_pairs(folder, pairs=PAIRS, name="client"):
    """Return the memory's id."""
    lines = ["en\tde", *map("\t".join, pairs)]
    (path := folder / "pairs.tsv").write_text("\n".join(lines), encoding="utf-8")
    with JobContext() as context:
        import_memory(context, name, path)
        return store.get_memory(context.library, name).id


def as_if_learnt(library, memory_id, model, **fields):
    """Store a learnt model that is only a copy, for tests of who may use it and of what erases it."""
    learnt = replace(new_learnt(library, memory_id, ("en", "de"), model), version="first", **fields)
    shutil.copytree(model.folder, folder := learnt.weights)
    Likeness.of([source for source, _ in PAIRS], "en").save(folder)
    (learnt := learnt.with_checksums()).save()
    return learnt
