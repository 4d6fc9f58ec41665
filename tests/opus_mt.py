"""Translate a page with a real model through the command line, and judge the result without hanging on its wording.

    .venv/bin/python tests/opus_mt.py Helsinki-NLP/opus-mt-en-de en de

It downloads the model, so it is not part of ./run test. The references are model-written.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sacrebleu import CHRF

PAGE = {
    "en": [
        "The <b>house</b> is next to the old church.",
        "The rent is 25 € per month.",
        "Please close the window before you leave the office.",
        "The meeting begins on Monday and lasts 3 days.",
        "Our company has 140 employees in two countries.",
        "The children are playing in the garden. Their mother is reading a book.",
        "You will find more information at https://example.com/help.",
        "Clean the device once a week with a dry cloth.",
    ],
    "de": [
        "Das <b>Haus</b> steht neben der alten Kirche.",
        "Die Miete beträgt 25 € pro Monat.",
        "Bitte schließen Sie das Fenster, bevor Sie das Büro verlassen.",
        "Die Sitzung beginnt am Montag und dauert 3 Tage.",
        "Unser Unternehmen hat 140 Mitarbeiter in zwei Ländern.",
        "Die Kinder spielen im Garten. Ihre Mutter liest ein Buch.",
        "Weitere Informationen finden Sie unter https://example.com/help.",
        "Reinigen Sie das Gerät einmal pro Woche mit einem trockenen Tuch.",
    ],
    "fr": [
        "La <b>maison</b> est à côté de la vieille église.",
        "Le loyer est de 25 € par mois.",
        "Veuillez fermer la fenêtre avant de quitter le bureau.",
        "La réunion commence lundi et dure 3 jours.",
        "Notre entreprise compte 140 employés dans deux pays.",
        "Les enfants jouent dans le jardin. Leur mère lit un livre.",
        "Vous trouverez plus d’informations sur https://example.com/help.",
        "Nettoyez l’appareil une fois par semaine avec un chiffon sec.",
    ],
    "zh": [
        "<b>房子</b>在老教堂旁边。",
        "租金是每月 25 €。",
        "离开办公室之前，请关上窗户。",
        "会议从星期一开始，持续 3 天。",
        "我们公司在两个国家有 140 名员工。",
        "孩子们在花园里玩。他们的母亲在看书。",
        "更多信息请访问 https://example.com/help。",
        "每周用干布清洁设备一次。",
    ],
}
# For the client's word for "company", and a past translation that is a fuzzy match of the third paragraph.
TERM = {"en": "company", "de": "Unternehmen", "fr": "entreprise", "zh": "公司"}
CLIENTS_TERM = {"en": "business", "de": "Betrieb", "fr": "compagnie", "zh": "企业"}
DOOR_FOR_WINDOW = {
    "en": ("window", "door"),
    "de": ("das Fenster", "die Tür"),
    "fr": ("fenêtre", "porte"),
    "zh": ("窗户", "门"),
}

# Far below a good translation, and far above the source or a garbled one. Chinese scores lower at any quality.
LEAST_CHRF = {"en": 45, "de": 45, "fr": 45, "zh": 22}
CHRF_NOISE = 5
KEPT = ["<b>", "</b>", "25", "140", "https://example.com/help"]
DEBRIS = re.compile(r"<unk>|&lt;unk|[⁇▁\ufffd]|>>\w+<<")


def translated(folder, model, source, target, *resources):
    """The delivered paragraphs, and the report's segments."""
    command = [sys.executable, "-m", "dragoman", "translate", "page.html", "--from", source, "--to", target]
    command += ["--model", model, "-o", "result.html", "--report", "report.jsonl", "--force", *resources]
    if subprocess.call(command, cwd=folder) not in (0, 3):
        sys.exit("The translation failed.")
    paragraphs = re.findall("<p>(.*?)</p>", (folder / "result.html").read_text(encoding="utf-8"))
    print(*paragraphs, sep="\n", flush=True)
    return paragraphs, [json.loads(line) for line in (folder / "report.jsonl").read_bytes().splitlines()]


def chrf(paragraphs, language):
    """Of the words alone, as markup and addresses are copied."""
    ours, theirs = (
        [re.sub(r"</?b>|https[\w:/.]+", "", text) for text in side] for side in (paragraphs, PAGE[language])
    )
    return CHRF().corpus_score(ours, [theirs]).score


def faults(paragraphs, segments, target):
    text = "\n".join(paragraphs)
    yield from (f"{each} is lost" for each in KEPT if each not in text)
    yield from (f"{each} is in the text" for each in DEBRIS.findall(text))
    for segment in segments:
        if segment["target"] in ("", segment["source"]):
            yield f"not translated: {segment['source']}"
    if (score := chrf(paragraphs, target)) < LEAST_CHRF[target]:
        yield f"chrF is {score:.0f}"


def judge(folder, model, source, target):
    past = [PAGE[language][2].replace(*DOOR_FOR_WINDOW[language]) for language in (source, target)]
    files = {
        "page.html": '<meta charset="utf-8">\n' + "".join(f"<p>{text}</p>\n" for text in PAGE[source]),
        "memory.tsv": f"{source}\t{target}\n{past[0]}\t{past[1]}\n",
        "terms.tsv": f"{source}\t{target}\n{TERM[source]}\t{CLIENTS_TERM[target]}\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    plain, segments = translated(folder, model, source, target)
    yield from faults(plain, segments, target)
    guided, segments = translated(folder, model, source, target, "--tm", "memory.tsv", "--glossary", "terms.tsv")
    yield from (f"with a memory and a glossary, {fault}" for fault in faults(guided, segments, target))
    scores = chrf(plain, target), chrf([text.replace(CLIENTS_TERM[target], TERM[target]) for text in guided], target)
    print("chrF is {:.0f} alone, and {:.0f} with a memory and a glossary".format(*scores))
    if scores[1] < scores[0] - CHRF_NOISE:
        yield "a memory and a glossary make the drafts worse"
    is_reported = any(finding["check"] == "terms" for segment in segments for finding in segment["findings"])
    if CLIENTS_TERM[target].casefold() not in guided[4].casefold() and not is_reported:
        yield "the glossary's term is neither used nor reported"


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit("\n".join(f"Fault: {fault}" for fault in judge(Path(scratch), *sys.argv[1:])) or 0)
