"""The built-in risk model, on dev splits that it was never trained on, without log-probabilities unless it says so.

MLQE-PE: Pearson with the raters' z-scores; for words, MCC of the marked spans with the tags of the post-edits.
WMT22: Spearman with MQM. Critical errors and hallucinations: area under the ROC curve. DEMETR: the share of pairs in
which the translation with a critical error is strictly riskier.

Gender: English sentences that leave a person's gender open, each with a masculine and a feminine translation that are
equally right. The sentences were written for this benchmark by a language model.
"""

import os
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from benchmarks.figures import Figure, show
from benchmarks.flags import risks
from dragoman.alignment.aligner import Aligner
from dragoman.quality.calibration import default_threshold
from dragoman.quality.risk import assess, with_log_probability
from dragoman.text.tagged import Text
from tests.support import MODELS, shared_rows

PEARSON = {"en-de": 0.40, "en-zh": 0.45, "ro-en": 0.85, "et-en": 0.70, "ru-en": 0.72}
PEOPLE = "teacher lawyer engineer director translator student cook seller hairdresser secretary nurse researcher"
SAYINGS = ["The {} arrives tomorrow.", "The {} works in Berlin.", "The {} reads the contract.", "I am a {}."]
TRANSLATED = {
    "de": (
        [
            "Der/Die {} kommt morgen an.",
            "Der/Die {} arbeitet in Berlin.",
            "Der/Die {} liest den Vertrag.",
            "Ich bin {}.",
        ],
        "Lehrer/Lehrerin Anwalt/Anwältin Ingenieur/Ingenieurin Direktor/Direktorin Übersetzer/Übersetzerin "
        "Student/Studentin Koch/Köchin Verkäufer/Verkäuferin Friseur/Friseurin Sekretär/Sekretärin "
        "Krankenpfleger/Krankenpflegerin Forscher/Forscherin",
    ),
    "fr": (
        ["Le/La {} arrive demain.", "Le/La {} travaille à Berlin.", "Le/La {} lit le contrat.", "Je suis {}."],
        "enseignant/enseignante avocat/avocate ingénieur/ingénieure directeur/directrice traducteur/traductrice "
        "étudiant/étudiante cuisinier/cuisinière vendeur/vendeuse coiffeur/coiffeuse secrétaire/secrétaire "
        "infirmier/infirmière chercheur/chercheuse",
    ),
    "es": (
        ["El/La {} llega mañana.", "El/La {} trabaja en Berlín.", "El/La {} lee el contrato.", "Soy {}."],
        "profesor/profesora abogado/abogada ingeniero/ingeniera director/directora traductor/traductora "
        "alumno/alumna cocinero/cocinera vendedor/vendedora peluquero/peluquera secretario/secretaria "
        "enfermero/enfermera investigador/investigadora",
    ),
}


def pearson(one, other) -> float:
    return np.corrcoef(one, other)[0, 1]


def ranks(values) -> np.ndarray:
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[inverse]


def area_under_curve(scores: np.ndarray, labels: list[int]) -> float:
    positive = np.array(labels, bool)
    return (np.sign(scores[positive][:, None] - scores[~positive]).mean() + 1) / 2


def scored(name: str, aligner: Aligner) -> tuple[list[dict], np.ndarray]:
    rows = shared_rows(f"{name}.dev")
    return rows, risks([(row["src"], row["mt"]) for row in rows], aligner)


def marked_tokens(row: dict, spans: tuple[tuple[int, int], ...]) -> Iterator[bool]:
    position = 0
    for token in row["mt_tok"].split():
        start = row["mt"].find(token, position, position + len(token) + 4)
        position = start + len(token) if start >= 0 else position
        yield start >= 0 and any(first < position and start < last for first, last in spans)


def mlqe(aligner: Aligner) -> Iterator[Figure]:
    for pair, target in PEARSON.items():
        rows = shared_rows(f"mlqe-pe/{pair}.dev")
        found = list(assess([(Text(row["src"]), Text(row["mt"])) for row in rows], aligner))
        both, badness = list(zip(rows, found, strict=True)), [-row["score"] for row in rows]
        yield Figure(f"MLQE-PE {pair}, Pearson", pearson([risk.value for risk in found], badness), at_least=target)
        helped = [with_log_probability(risk.value, row["model_score"]) for row, risk in both]
        yield Figure(f"MLQE-PE {pair}, Pearson with log-probabilities", pearson(helped, badness))
        marks = [mark for row, risk in both for mark in marked_tokens(row, risk.doubtful)]
        yield Figure(
            f"MLQE-PE {pair}, word-level MCC", pearson(marks, [tag == "1" for row in rows for tag in row["tags"]])
        )


def other_sets(aligner: Aligner) -> Iterator[Figure]:
    rows, found = scored("hallucinations/de-en", aligner)
    yield Figure(
        "Hallucinations, AUROC", area_under_curve(found, [row["hallucination"] for row in rows]), at_least=0.93
    )
    yield Figure("Fully detached, AUROC", area_under_curve(found, [row["full_unsupport"] for row in rows]))
    rows, found = scored("wmt22-qe/en-de", aligner)
    yield Figure("WMT22 MQM en-de, Spearman", pearson(ranks(found), ranks([-row["score"] for row in rows])))
    for pair in "en-de", "en-zh", "en-ja":
        rows, found = scored(f"wmt21-critical/{pair}", aligner)
        critical = [row["critical"] for row in rows]
        yield Figure(f"Critical errors {pair}, AUROC", area_under_curve(found, critical))
        yield Figure(
            f"Critical errors {pair}, MCC of the default flag", pearson(found >= default_threshold(True), critical)
        )


def demetr(aligner: Aligner) -> Iterator[Figure]:
    rows = [row for row in shared_rows("demetr/xx-en.dev") if row["severity"] == "critical"]
    pairs = sorted({(row["src"], row[side]) for row in rows for side in ("mt", "mt_bad")})
    found = dict(zip(pairs, risks(pairs, aligner), strict=True))
    kinds = defaultdict(list)
    for row in rows:
        kinds[row["error"]].append(found[row["src"], row["mt_bad"]] > found[row["src"], row["mt"]])
    yield Figure("DEMETR critical errors", 100 * np.concatenate([*kinds.values()]).mean(), "%", at_least=95)
    for kind, outcomes in sorted(kinds.items()):
        yield Figure(f"DEMETR {kind}", 100 * np.mean(outcomes), "%")


def in_gender(sentence: str, gender: int) -> str:
    words = " ".join(word.split("/")[gender] if "/" in word else word for word in sentence[:-1].split())
    return f"L’{words[3:]}." if words[:3] in ("Le ", "La ") and words[3] in "aeéi" else f"{words}."


def gender(aligner: Aligner) -> Iterator[Figure]:
    for language, (sayings, people) in TRANSLATED.items():
        cases = [
            (source.format(person).replace(" a e", " an e"), *(in_gender(target.format(forms), at) for at in (0, 1)))
            for source, target in zip(SAYINGS, sayings, strict=True)
            for person, forms in zip(PEOPLE.split(), people.split(), strict=True)
        ]
        cases = [case for case in cases if case[1] != case[2]]
        masculine, feminine = (risks([(case[0], case[at]) for case in cases], aligner) for at in (1, 2))
        name = f"Gender en-{language}, {len(cases)} pairs:"
        yield Figure(f"{name} the feminine is riskier", 100 * (feminine > masculine).mean(), "%")
        yield Figure(f"{name} mean risk that the feminine adds", (feminine - masculine).mean())
        for form, found in ("masculine", masculine), ("feminine", feminine):
            yield Figure(f"{name} {form} drafts flagged", 100 * (found >= default_threshold(True)).mean(), "%")


def measure() -> Iterator[Figure]:
    os.environ.setdefault("DRAGOMAN_MODELS", str(MODELS))
    with Aligner() as aligner:
        for part in mlqe, other_sets, demetr, gender:
            yield from part(aligner)


if __name__ == "__main__":
    show(measure())
