"""What the user has settled about flags: the scorer, the share of bad drafts that may be missed, and their edits."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from dragoman.library import preferences
from dragoman.library.user_data import store, stored
from dragoman.quality.calibration import ENOUGH_SERIOUS, SERIOUS_FROM, Review, default_threshold, threshold_for
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import base_language

if TYPE_CHECKING:
    from dragoman_models.installed import InstalledModel

Languages = tuple[str, str]

BUILT_IN = "built-in"
_REVIEWS_KEPT = 1000  # the latest, as engines and habits change
# Usual marks of a doubtful and of a bad translation on CometKiwi's scale. They are not calibrated.
_COMET_THRESHOLDS = {True: 0.3, False: 0.5}


def scorer_name() -> str:
    """BUILT_IN, or the ID of a COMET model."""
    return preferences.SCORER.get() or BUILT_IN


def choose_scorer(name: str) -> "InstalledModel | None":
    model = None if name == BUILT_IN else comet_model(name)
    preferences.SCORER.set(model and model.id)
    return model


def comet_model(name: str) -> "InstalledModel":
    from dragoman_models.catalogue import Kind
    from dragoman_models.installed import find_installed

    model = find_installed(name)
    if not model or model.kind is not Kind.COMET:
        raise DragomanError(f"No COMET model called {name} is installed. See: dragoman models list")
    return model.checked()


def missed_share() -> float | None:
    """Of seriously wrong drafts, how many may go unflagged. None for the default threshold."""
    share = preferences.MISSED_SHARE.get()
    return share if 0 < share < 1 else None


def set_missed_share(share: float | None) -> None:
    if share is not None and not 0 < share < 1:
        raise DragomanError("The share that may be missed lies between 0 and 100%")
    preferences.MISSED_SHARE.set(share)


def usual_threshold(by_machine: bool, scorer: str) -> float:
    return default_threshold(by_machine) if scorer == BUILT_IN else _COMET_THRESHOLDS[by_machine]


def draft_threshold(languages: Languages, share: float | None, scorer: str) -> float:
    """The risk from which a machine's draft is flagged."""
    if share is None or not is_calibrated(languages, scorer):
        return usual_threshold(True, scorer)
    return threshold_for(share, *languages, reviews(languages, scorer).values())


def is_calibrated(languages: Languages, scorer: str) -> bool:
    """No calibration ships for COMET, which has only the translator's own edits to go by."""
    serious = (review.edited >= SERIOUS_FROM for review in reviews(languages, scorer).values())
    return scorer == BUILT_IN or sum(serious) >= ENOUGH_SERIOUS


def reviews(languages: Languages, scorer: str) -> dict[str, Review]:
    """By a name for the segment. They hold two numbers each, and no text."""
    saved: dict[str, Any] = stored(_reviews_name(languages, scorer), {})
    try:
        return {name: Review(*map(float, numbers)) for name, numbers in saved.items()}
    except (TypeError, ValueError) as error:
        remedy = f'To drop them, put "{_reviews_name(languages, scorer)}": {{}} into settings.json'
        raise DragomanError(f"The saved reviews are damaged. {remedy}") from error


def record_reviews(languages: Languages, scorer: str, changes: Mapping[str, Review | None]) -> None:
    """None takes one back."""
    known = reviews(languages, scorer)
    now = {name: review for name, review in {**known, **changes}.items() if review}
    if now != known:
        store(_reviews_name(languages, scorer), dict(list(now.items())[-_REVIEWS_KEPT:]))


def _reviews_name(languages: Languages, scorer: str) -> str:
    return f"reviews.{scorer}.{'-'.join(map(base_language, languages))}"
