"""Terms that are translated in more than one way."""

from itertools import islice
from os.path import commonprefix
from typing import NamedTuple

from dragoman.alignment.aligner import Aligner
from dragoman.glossary.concepts import Term
from dragoman.glossary.extraction.corpus import Corpus
from dragoman.glossary.extraction.ranking import ranked_phrases
from dragoman.glossary.extraction.translations import SearchEffort, TermTranslation, translations_of
from dragoman.glossary.inflection import fold
from dragoman.glossary.occurrences import find_term
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models.languages import base_language

_MOST_TERMS = 500
_EFFORT = SearchEffort((2, 3, 6), 5000)
_LEAST_CONFIDENCE = 0.62
_ROOT, _ENDING = 6, 3  # letters that a noun shares with its verb or adjective, and that it has of its own


class Inconsistency(NamedTuple):
    term: str
    translations: list[TermTranslation]  # two or more, the commonest first, each with all its segments


def find_inconsistencies(
    corpus: Corpus, progress: Progress = no_progress, notify: Notify = no_notice
) -> list[Inconsistency]:
    """Return the terms with several translations, the likeliest first. A use inside a longer term is that one's."""
    if not corpus.target_language or not corpus.is_translated:
        return []
    with Aligner(progress, notify) as aligner:
        aligner.start()
        phrases = [
            phrase._replace(places=[place for place in phrase.places if place.is_head])
            for phrase in islice(ranked_phrases(corpus, 2, progress), _MOST_TERMS)
        ]
        translations = translations_of(phrases, corpus, aligner, _EFFORT, progress)
    rivals = (_rivals(each, corpus.target_language) for each in translations)
    return [Inconsistency(phrase.text, each) for phrase, each in zip(phrases, rivals, strict=True) if len(each) > 1]


def _rivals(translations: list[TermTranslation], language: str) -> list[TermTranslation]:
    """Drop the translations that are forms of an earlier one, and the segments that have an earlier one too."""
    if base_language(language) == "de":
        # What has no capital is no noun: the sentence was recast, and no other term chosen.
        translations = [each for each in translations if not each.text.islower()] or translations
    rivals: list[TermTranslation] = []
    for each in translations:
        earlier = [Term(rival.text, language) for rival in rivals]
        is_sure = each.confidence >= _LEAST_CONFIDENCE or each.uses > 2
        if is_sure and not any(_are_akin(each.text, term) for term in earlier):
            own = [one for one in each.examples if not any(find_term(term, one.segment.target) for term in earlier)]
            if own:
                rivals.append(each._replace(examples=own, uses=len(own)))
    return sorted(rivals, key=lambda each: -each.uses)


def _are_akin(text: str, term: Term) -> bool:
    """Tell whether one is the other cut short, or the same word as another part of speech."""
    root = len(commonprefix([fold(text), fold(term.text)]))  # noqa: RUF071
    shorter, longer = sorted(len(each) - root for each in (text, term.text))
    shares_root = root >= _ROOT and (not shorter or longer <= _ENDING)
    return shares_root or bool(find_term(Term(text, term.language), term.text))
