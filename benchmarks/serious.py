"""Serious errors in fluent translations: what `check` flags by default, with t5-base installed.

serious_errors/ has sentences of technical, legal and medical text, each with a right translation and a twin with one
serious error. A language model wrote and labelled them. The weights were fitted on the dev files and on one half of
NTREX's documents. This measures the held files, which were written apart and never looked at, and the other half.
A flag counts whatever check raised it. It is in the right place if a finding's span in the target touches the changed
words, or if the twin only lacks words and a finding has a span in the source.

`python -m benchmarks.serious dev` measures the fitted data, and a second argument names another installed model.
"""

import os
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from statistics import mean
from unittest.mock import patch

from rapidfuzz.distance import Postfix, Prefix

from benchmarks.figures import Figure, show
from benchmarks.twins import professional, twins
from dragoman.operations.context import JobContext
from dragoman.operations.files import Checking, check_pairs
from dragoman.quality.checks import is_flagging
from dragoman_engines.trial import trial_translation
from dragoman_models.installing import ensure, ensure_encoder
from tests.support import MODELS, T5_BASE

LONG = 15  # words


def flags(pairs, language):
    """The findings that flag each pair."""
    checked = check_pairs(JobContext(), pairs, ("en", language), Checking())
    return [[finding for finding in segment.draft.findings if is_flagging(finding)] for segment in checked]


def share(found):
    return 100 * mean(map(bool, found))


def is_in_place(pair, findings):
    start = Prefix.similarity(pair.right, pair.wrong)
    end = max(start, len(pair.wrong) - Postfix.similarity(pair.right, pair.wrong))
    is_shortened = len(pair.wrong.split()) < len(pair.right.split())
    touches = any(each.target_span[0] <= end and start <= each.target_span[1] for each in findings if each.target_span)
    return touches or (is_shortened and any(finding.source_span for finding in findings))


def measure(split="held", model=T5_BASE) -> Iterator[Figure]:
    os.environ |= {"DRAGOMAN_MODELS": str(MODELS), "DRAGOMAN_HOME": tempfile.mkdtemp()}
    ensure_encoder()
    installed, groups, right, placed = ensure(model, trial_translation), defaultdict(list), [], []
    with patch("dragoman.quality.meaning.model.installed_route", lambda *_: [installed]):
        for language in "de", "fr":
            written = twins(split, language)
            right += flags([(pair.source, pair.right) for pair in written], language)
            for pair, found in zip(written, flags([(it.source, it.wrong) for it in written], language), strict=True):
                size = f"sources of {'over' if len(pair.source.split()) > LONG else 'up to'} {LONG} words"
                for group in "", f"into {language}", f"kind {pair.kind}", size:
                    groups[group].append(found)
                placed += [is_in_place(pair, found)] * bool(found)
        yield Figure(f"Wrong twins flagged, of {len(right)}", share(groups.pop("")), "%", at_least=70)
        yield from (Figure(f"  {name} ({len(it)})", share(it), "%") for name, it in sorted(groups.items()))
        yield Figure("  of the flagged, in the right place", share(placed), "%")
        yield Figure("Right twins flagged", share(right), "%", at_most=10)
        for language, step in ("de", 1), ("fr", 2), ("ro", 2):
            pairs, started = professional(split, language)[::step], time.perf_counter()
            found = flags(pairs, language)
            speed = sum(len(source.split()) for source, _ in pairs) / (time.perf_counter() - started)
            yield Figure(f"NTREX en-{language} flagged, of {len(pairs)}", share(found), "%", at_most=8)
            by_meaning = share([each for each in some if each.check == "meaning"] for some in found)
            yield from (Figure("  by the check of meaning", by_meaning, "%"), Figure("  speed", speed, "words/s"))


if __name__ == "__main__":
    show(measure(*sys.argv[1:]))
