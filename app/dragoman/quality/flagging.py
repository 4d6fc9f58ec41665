"""What the user has settled about flags: the scorer, the share of bad drafts that may be missed, and their edits."""

from collections.abc import Mapping
from typing import Any

from dragoman.library import preferences
from dragoman.library.user_data import REVIEWS, UserData
from dragoman.quality.calibration import ENOUGH_SERIOUS, SERIOUS_FROM, ReviewedDraft, default_threshold, threshold_for
from dragoman_messages.errors import DragomanError
from dragoman_models.catalogue import ModelKind
from dragoman_models.installed import InstalledModel, find_installed
from dragoman_models.languages import base_language

Languages = tuple[str, str]

BUILT_IN = "built-in"
_REVIEWS_KEPT = 1000  # the latest, as engines and habits change
# Usual marks of a doubtful and of a bad translation on CometKiwi's scale. They are not calibrated.
_COMET_THRESHOLDS = {True: 0.3, False: 0.5}


def scorer_name() -> str:
    """Return BUILT_IN, or the ID of the COMET model that the user has chosen."""
    return preferences.SCORER.get() or BUILT_IN


def choose_scorer(name: str) -> InstalledModel | None:
    """Make BUILT_IN or a COMET model the scorer, and return that model."""
    model = None if name == BUILT_IN else comet_model(name)
    preferences.SCORER.set(model.id if model else None)
    return model


def comet_model(name: str) -> InstalledModel:
    model = find_installed(name)
    if not model or model.kind is not ModelKind.COMET:
        raise DragomanError("quality.comet-not-installed", name=name)
    return model.checked()


def missed_share() -> float | None:
    """Return the share of seriously wrong drafts that may go unflagged, or None for the default threshold."""
    share = preferences.MISSED_SHARE.get()
    return share if 0 < share < 1 else None


def set_missed_share(share: float | None) -> None:
    if share is not None and not 0 < share < 1:
        raise DragomanError("quality.missed-share-range")
    preferences.MISSED_SHARE.set(share)


def usual_threshold(by_machine: bool, scorer: str) -> float:
    """Return the risk from which a translation is flagged, where the user has chosen no share."""
    return default_threshold(by_machine) if scorer == BUILT_IN else _COMET_THRESHOLDS[by_machine]


def draft_threshold(languages: Languages, share: float | None, scorer: str) -> float:
    """Return the risk from which a machine's draft is flagged."""
    if share is None or not is_calibrated(languages, scorer):
        return usual_threshold(True, scorer)
    return threshold_for(share, *languages, reviews(languages, scorer).values())


def is_calibrated(languages: Languages, scorer: str) -> bool:
    """Tell whether a chosen share has any effect. No calibration ships for COMET, which needs the user's edits."""
    serious = (review.edited >= SERIOUS_FROM for review in reviews(languages, scorer).values())
    return scorer == BUILT_IN or sum(serious) >= ENOUGH_SERIOUS


def reviews(languages: Languages, scorer: str) -> dict[str, ReviewedDraft]:
    """Return the user's reviews, by a name for the segment. They hold two numbers each, and no text."""
    saved = _saved_reviews(languages, scorer)
    try:
        return {name: ReviewedDraft(*map(float, numbers)) for name, numbers in saved.get().items()}
    except (TypeError, ValueError) as error:
        raise DragomanError("quality.reviews-damaged", name=saved.name) from error


def record_reviews(languages: Languages, scorer: str, changes: Mapping[str, ReviewedDraft | None]) -> None:
    """Store reviews by a name for the segment. None takes one back."""
    known = reviews(languages, scorer)
    now = {name: review for name, review in {**known, **changes}.items() if review}
    if now != known:
        _saved_reviews(languages, scorer).set(dict(list(now.items())[-_REVIEWS_KEPT:]))


def _saved_reviews(languages: Languages, scorer: str) -> UserData[dict[str, Any]]:
    return REVIEWS.of(f"{scorer}.{'-'.join(map(base_language, languages))}")
