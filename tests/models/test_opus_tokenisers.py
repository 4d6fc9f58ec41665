"""Real OPUS-MT tokenisers over NTREX. It has no Portuguese here, for which an application's strings stand in."""

import json
import subprocess
import unicodedata

import pytest
import regex

from dragoman.pipeline.sentences.stand_ins import nothing_lacking, stretches_to_hide
from dragoman_engines.contract import Request
from tests.models.tokenisers import OPUS, opus_tokeniser, through
from tests.support import REFERENCE_PYTHON, SHARED, needs_shared, shared_rows

pytestmark = needs_shared

TRANSFORMERS = """
import json, sys
from transformers import MarianTokenizer
answers = []
for folder, texts in json.load(sys.stdin):
    tokeniser = MarianTokenizer(f"{folder}/source.spm", f"{folder}/target.spm", f"{folder}/vocab.json")
    answers.append([tokeniser.convert_ids_to_tokens(ids) for ids in tokeniser(texts).input_ids])
json.dump(answers, sys.stdout)
"""


def sentences(pair):
    """Each source with its reference."""
    language = pair.replace("en", "").strip("-")
    if language == "pt":
        strings = json.loads((SHARED / "more-files/strings/rectangle_Main.xcstrings").read_bytes())["strings"]
        units = (string.get("localizations", {}) for string in strings.values())
        rows = [
            [unit[tag]["stringUnit"]["value"].strip() for tag in ("en", variant)]
            for unit in units
            for variant in ("pt-BR", "pt-PT")
            if {"en", variant} <= unit.keys()
        ]
    else:
        rows = [[row["src"], row["ref"]] for row in shared_rows(f"ntrex/en-{language}.dev")]
    return [row if pair.startswith("en") else row[::-1] for row in rows]


@pytest.mark.parametrize("pair", OPUS)
def test_nothing_that_the_vocabulary_holds_is_hidden(pair, tmp_path):
    tokeniser = opus_tokeniser(pair, tmp_path)
    tokens = set(tokeniser.targets)
    for source, _ in sentences(pair):
        kept = stretches_to_hide(source, nothing_lacking)
        for start, end in set(stretches_to_hide(source, lambda text: tokeniser.missing(text, pair[:2]))) - set(kept):
            assert not tokens.issuperset(source[start:end]), source


@pytest.mark.parametrize("pair", OPUS)
def test_a_reference_comes_back_or_is_flagged(pair, tmp_path):
    """The forms of spaces and marks are for the typography to choose."""

    def spelling(text):
        return regex.sub(r"[\s\p{P}]", "", unicodedata.normalize("NFC", text))

    tokeniser, flagged = opus_tokeniser(pair, tmp_path), 0
    for source, reference in sentences(pair):
        passage = through(tokeniser, Request(source, *pair.split("-")), reference, is_reference=True)
        assert "\ufffd" not in passage.read
        if "\ufffd" in passage.attempt.text:
            assert tokeniser.unwritable(reference)
            flagged += 1
        else:
            assert spelling(passage.attempt.text) == spelling(reference)
            assert not regex.search(r"\p{Han}[,;:!?]", passage.attempt.text)
    assert flagged <= 1


@pytest.mark.parametrize(
    ("pair", "source", "read", "written", "draft"),
    [
        ("zh-en", "请打开浏览器。", "请打开浏览器。", "Please open the browser.", None),
        ("en-zh", "Quality is 25%, so quit.", "Quality is 25%, so quit.", "质量是25%，所以退出。", None),
        ("fr-en", "Êtes-vous sûr ?", "êtes-vous sûr ?", "are you sure?", "Are you sure?"),
        ("en-fr", "Are you sure?", "Are you sure?", "Êtes-vous sûr ?", None),
        ("en-fr", "It works—at last.", "It works – at last.", "Ça marche – enfin.", None),
        ("en-fr", "Pay 25 euros a month.", "Pay 25 euros a month.", "Payez 25 € par mois.", None),
        ("en-fr", "Pay €25 a month.", "Pay ZX1 25 a month.", "Payez 25 ZX1 par mois.", "Payez 25 € par mois."),
        ("en-pt", "At times, in India.", "At times, in India.", "Às vezes, na Índia.", None),
        ("en-pt", "Great, the last.", "Great, the last.", "Ótimo, o Último.", None),
    ],
)
def test_a_sentence_there_and_back(tmp_path, pair, source, read, written, draft):
    passage = through(opus_tokeniser(pair, tmp_path), Request(source, *pair.split("-")), written)
    assert (passage.read, passage.attempt.text, passage.attempt.notes) == (read, draft or written, ())


def test_tokens_are_those_of_transformers_wherever_it_has_no_unknown_one(tmp_path):
    pairs = [pair for pair, (_, side, _) in OPUS.items() if side == "source"]
    jobs = [(str(SHARED / "tokenisers" / OPUS[pair][0]), [source for source, _ in sentences(pair)]) for pair in pairs]
    ran = subprocess.run([REFERENCE_PYTHON, "-c", TRANSFORMERS], input=json.dumps(jobs).encode(), capture_output=True)
    assert not ran.returncode, ran.stderr
    for pair, (_, sources), theirs in zip(pairs, jobs, json.loads(ran.stdout), strict=True):
        tokeniser = opus_tokeniser(pair, tmp_path)
        ours = [tokeniser.source(source, *pair.split("-")) for source in sources]
        known = [(one, other) for one, other in zip(ours, theirs, strict=True) if "<unk>" not in other]
        assert len(known) > 0.9 * len(sources)
        assert [(one, other) for one, other in known if one != other] == []
