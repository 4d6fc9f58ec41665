"""Write the list of English opposites from WordNet 3.0: python -m training.opposites WORDNET

WORDNET is the folder with `data.verb` and the like. A word gets its own antonyms and, for its commonest senses, those
of its synonyms. Words that differ only by opposite prefixes are added, as WordNet lacks many of them. Each inflected
form is paired with the same form of the other word.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from wordfreq import zipf_frequency

OUTPUT = Path(__file__).parents[1] / "app" / "dragoman" / "quality" / "meaning" / "opposites.txt"
ENDINGS = {"noun": ("s",), "verb": ("s", "ed", "ing"), "adj": ("er", "est", "ly"), "adv": ()}
PREFIXES = "in/out in/ex im/ex in/de en/de hyper/hypo over/under up/down pre/post un/ anti/ counter/ dis/ de/ non/"
SHORTEST_STEM = 4
SENSES = 2
MOST_OPPOSITES = 3
RAREST = 2.3  # on the Zipf scale


def frequency(word: str) -> float:
    return zipf_frequency(word, "en")


def opposites(folder: Path, part: str) -> Iterator[tuple[str, str, int]]:
    """Yield a word, an opposite, and 0 if that is its own antonym or 1 if it is a synonym's."""
    words: dict[str, list[str]] = {}
    pointers: dict[str, list[list[str]]] = {}
    for fields in map(str.split, (folder / f"data.{part}").read_text().splitlines()):
        if len(fields[0]) == 8 and fields[0].isdigit():
            end = 4 + 2 * int(fields[3], 16)
            words[fields[0]] = [word.partition("(")[0] for word in fields[4:end:2]]
            pointers[fields[0]] = [fields[at : at + 4] for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)]
    for line in (folder / f"index.{part}").read_text().splitlines():
        if line.startswith(" "):
            continue
        word, _, count, *rest = line.split()
        for sense, synset in enumerate(rest[-int(count) :]):
            for symbol, other, _, places in pointers[synset]:
                if symbol == "!" and other in words:
                    own_place, other_place = bytes.fromhex(places)
                    is_own = words[synset][own_place - 1] == word
                    if is_own or sense < SENSES:
                        yield word, words[other][other_place - 1], int(not is_own)


def by_prefix(folder: Path, part: str) -> Iterator[tuple[str, str, int]]:
    """Yield the words of one part of speech that differ by opposite prefixes, as `opposites` does."""
    words = {line.partition(" ")[0] for line in (folder / f"index.{part}").read_text().splitlines()}
    for one, other in (pair.split("/") for pair in PREFIXES.split()):
        for word in sorted(words):
            stem = word.removeprefix(one)
            if word.startswith(one) and len(stem) >= SHORTEST_STEM and other + stem in words:
                yield from ((word, other + stem, 1), (other + stem, word, 1))


def inflected(word: str, ending: str, irregular: dict[str, list[str]]) -> str:
    """Return the commonest spelling of a word with this ending."""
    stem = word.removesuffix("e") if ending[0] in "ei" else word
    forms = [stem + ending, word + word[-1] + ending if ending[0] in "ei" else word + "e" + ending]
    if word.endswith("y") and ending != "ing":
        forms.append(f"{word[:-1]}i{'e' * (ending == 's')}{ending}")
    if ending == "ed":
        forms += [form for form in irregular.get(word, ()) if not form.endswith(("ing", "s"))]
    return max(forms, key=frequency)


def main(folder: Path) -> None:
    found: dict[str, dict[str, int]] = defaultdict(dict)
    irregular = defaultdict(list)
    for form, lemma, *_ in map(str.split, (folder / "verb.exc").read_text().splitlines()):
        irregular[lemma].append(form)
    for part, endings in ENDINGS.items():
        for word, other, distance in (*opposites(folder, part), *by_prefix(folder, part)):
            forms = [tuple(inflected(each, ending, irregular) for each in (word, other)) for ending in endings]
            for form, opposite in (word, other), *forms:
                is_plain = all(each.isalpha() and each.islower() and len(each) > 1 for each in (form, opposite))
                if is_plain and form != opposite and min(frequency(form), frequency(opposite) + 0.5) >= RAREST:
                    found[form][opposite] = min(distance, found[form].get(opposite, 1))
    notice = [line[4:].strip() for line in (folder / "data.adv").read_text().splitlines() if line.startswith("  ")]
    lines = ["# A line has a word and its opposites. training/opposites.py made it from WordNet, under this notice:"]
    lines += [f"# {line}".rstrip() for line in notice]
    for word, others in sorted(found.items()):
        best = sorted(others, key=lambda other: (others[other], -frequency(other), other))
        lines.append(" ".join([word, *best[:MOST_OPPOSITES]]))
    OUTPUT.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
