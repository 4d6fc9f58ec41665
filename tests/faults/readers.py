"""Every reader of users' files, each with the work that follows it, and the files that the fuzzer starts from."""

import io
import itertools
import json
import random
import zipfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from dragoman.bitext.documents import read_documents
from dragoman.evaluation.files import score_files
from dragoman.formats.export import translated_bytes
from dragoman.formats.reading import naming, read_file
from dragoman.formats.units import Origin, Remark, Status
from dragoman.glossary.dictionaries.stardict import article_text, read_dictionaries
from dragoman.glossary.exporting import export_glossary
from dragoman.glossary.importing import import_glossary
from dragoman.glossary.matching import Terminology
from dragoman.glossary.store import create_glossary
from dragoman.installation.kit import CONTENTS, FORMAT, KitPart, contents_of
from dragoman.memory.exporting import export_memory
from dragoman.memory.importing import import_memory
from dragoman.memory.search import Memories
from dragoman.memory.store import create_memory
from dragoman.pipeline.job import EngineChoice, Job
from dragoman.pipeline.pseudo import pseudo
from dragoman.projects.delivery.exporting import export_project
from dragoman.projects.drafts.pretranslation import pretranslate
from dragoman.projects.files import ExportKind
from dragoman.projects.intake.file_kinds import use_of
from dragoman.projects.intake.starting import add_paths, preview_files
from dragoman.projects.project import create_project, find_project
from dragoman.projects.review.accepting import accept
from dragoman.projects.review.reviewing import read_returned
from dragoman.quality.checker import Checker
from dragoman.text.decoding import decode
from dragoman.text.sentences import sentence_starts
from dragoman.text.splitting_rules import parse_rules
from dragoman.text.tagged import Text
from dragoman.text.typography import typeset
from dragoman_messages.errors import DragomanError
from tests.formats.contract import awkward, drafts
from tests.formats.test_contract import FILES, SAMPLES
from tests.glossary.stardict_files import zipped_dictionary
from tests.glossary.test_termbases import FILES as TERMBASES
from tests.support import SHARED

OWN = Path(__file__).with_name("samples")
_SENTENCES = 'See Dr. Ott, e.g. at 3 p.m. "Why?" No. 5 is 1.5 m.\nDone.'
_LARGEST_SAMPLE = 100_000
_LANGUAGES = ["en", "de", "fr", "ru", "ar", "he", "hi", "ja", "th"]
_numbers = itertools.count()


def as_document(library, path):
    """Between any two scripts, with any tags and states. The file decides which, so that a find can be run again."""
    chance = random.Random(path.read_bytes())
    source, target = chance.sample(_LANGUAGES, 2)
    original = read_file(path, target := (path.suffix == ".sdlppx" and "de") or target)
    if original.bilingual:
        original = replace(original, units=[replace(unit, target=None) for unit in original.units])
    translations = {
        address: replace(
            draft,
            status=chance.choice([Status.DRAFT, Status.CONFIRMED, Status.REVIEWED]),
            origin=chance.choice(list(Origin)),
            match=chance.choice([None, 85, 101]),
            comments=(Remark("Why?"),) * (chance.random() < 0.2),
        )
        for address, draft in drafts(original, chance.choice([pseudo, partial(awkward, chance)]), source).items()
        if chance.random() < 0.9
    }
    with naming(path):
        translated_bytes(original, translations, source, target)


def as_sentences(library, path):
    """Lines of a language, a source and a target."""
    for line in decode(path.read_bytes()).text.splitlines():
        language, source, target, *_ = *line.split("\t"), "", ""
        language = language if language in _LANGUAGES else "de"
        sentence_starts(target, language)
        Checker("en", language).check(Text(source), Text(typeset(source, target, language)))
        Checker(language, "en").check(Text(target), Text(source))


def as_project(library, path):
    preview_files([path])
    project = create_project(library, f"job {next(_numbers)}", Job("en", "de", EngineChoice.PSEUDO))
    _raise_any(add_paths(library, project, [path]))
    pretranslate(library, project)
    _raise_any(export_project(library, project, library.folder / "out", replace=True).outcomes)


def as_memory(library, path):
    use_of(path)
    memory = create_memory(library, f"memory {next(_numbers)}")
    import_memory(library, memory.id, path)
    Memories(library, [(memory.id, 0)], "en", "de").search(Text("Open the valve."))
    export_memory(library, memory.id, library.folder / f"{memory.name}.tmx")


def as_glossary(library, path):
    use_of(path)
    glossary = create_glossary(library, f"glossary {next(_numbers)}")
    import_glossary(library, glossary.id, path)
    Terminology(library, [glossary.id], "en", "de").find("Open the screen.")
    for suffix in (".tbx", ".csv"):
        export_glossary(library, glossary.id, library.folder / f"{glossary.name}{suffix}")


def as_rules(library, path):
    parse_rules(path.read_bytes())(_SENTENCES, "en")


def as_references(library, path):
    score_files([path], [path], languages=("en", "de"))


def as_bitext(library, path):
    read_documents((SAMPLES[0], path), ("en", "de"), None, trust_languages=True)


def as_dictionary(library, path):
    for dictionary in read_dictionaries(path):
        list(dictionary.synonyms())
        for _, start, size in dictionary.headwords():
            article_text(dictionary.data[start : start + size], dictionary.types)


def as_kit(library, path):
    contents_of(path)


def as_review(library, path):
    project = find_project(library, "sent")
    accept(library, project.id, [change for change in read_returned(library, project, path).changes if change.is_clear])


def samples(library, *, shared=False):
    """Each reader with a file that it reads. The files for review are sent out from this library."""
    project = create_project(library, "sent", Job("en", "de", EngineChoice.COPY))
    add_paths(library, project, [SAMPLES[0]])
    pretranslate(library, project)
    sent = [
        export_project(library, project, library.folder, kind=kind).outcomes[0]
        for kind in (ExportKind.REVIEW, ExportKind.XLIFF)
    ]
    named = {path.name: path for path in SAMPLES}
    for name, data in (TERMBASES | {"kit.zip": _kit(), "words.zip": zipped_dictionary()}).items():
        named[name] = library.folder / name
        named[name].write_bytes(data)
    documents = [*(FILES if shared else SAMPLES), *OWN.glob("document*")]
    theirs = {as_memory: "tmx sdltm wordfast-txt", as_glossary: "tbx multiterm glossary", as_rules: "srx"}
    found = {
        as_document: documents,
        as_project: SAMPLES,
        as_review: sent,
        as_memory: [*OWN.glob("memory*"), named["kettle.xlf"], named["kettle.sdlxliff"]],
        as_glossary: [*OWN.glob("glossary*"), *map(named.get, TERMBASES)],
        as_rules: [*OWN.glob("rules*")],
        as_sentences: [*OWN.glob("sentences*")],
        as_references: [OWN / "memory.tmx", OWN / "sentences.txt", named["kettle.xlf"]],
        as_bitext: [SAMPLES[0], named["kettle.xlf"]],
        as_dictionary: [named["words.zip"]],
        as_kit: [named["kit.zip"]],
    }
    for reader, folders in theirs.items() if shared else ():
        found[reader] += [path for name in folders.split() for path in SHARED.glob(f"files/{name}/*")]
    return [
        (reader, path)
        for reader, paths in found.items()
        for path in sorted(paths)
        if path.stat().st_size < _LARGEST_SAMPLE or SHARED not in path.parents
    ]


def _kit():
    part = KitPart("dictionaries/de", "German", 1, {"de.dic": "0"})
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr(CONTENTS, json.dumps({"format": FORMAT, "parts": [part._asdict()]}))
        archive.writestr("dictionaries/de/de.dic", "0")
    return output.getvalue()


def feed(reader, library, name, data):
    """The refusal, if there is one."""
    path = library.folder / "in" / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    try:
        reader(library, path)
    except DragomanError as error:
        refusal = str(error)
        assert "\n" not in refusal, refusal
        return refusal
    return None


def _raise_any(outcomes):
    for outcome in outcomes:
        if isinstance(outcome, DragomanError):
            raise outcome
