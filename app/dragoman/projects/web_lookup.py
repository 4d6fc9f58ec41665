"""Looking words of a project up on the web. Dragoman only makes the address; the user's browser opens it."""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from dragoman.library import preferences
from dragoman.library.policies import Policy
from dragoman.library.user_data import ALLOWED_SITES
from dragoman.projects.project import Project
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import base_language

LONGEST_LOOK_UP = 100  # characters


class WebLookUp(NamedTuple):
    site: str
    url: str
    is_allowed: bool  # the user has said that this project's words may go there without a question


def site_of(address: str) -> str:
    """Return the host of an address that words can be looked up at, or fail with what is wrong with it."""
    try:
        parts = urlsplit(address)
        site = parts.hostname
    except ValueError:
        site = None
    if not site or parts.scheme not in ("http", "https") or len(address.split()) > 1 or "\\" in address:
        raise DragomanError("lookup.not-an-address", address=address)
    if "{text}" not in address or "{text}" in parts.netloc:
        raise DragomanError("lookup.no-place-for-text", address=address)
    return site


def look_up_addresses() -> list[str]:
    return [each for each in preferences.LOOK_UP_ADDRESSES.get() if isinstance(each, str)]


def save_addresses(addresses: Iterable[str]) -> None:
    """Store the user's addresses, or none of them if one is wrong."""
    kept = list(dict.fromkeys(filter(None, map(str.strip, addresses))))
    for address in kept:
        site_of(address)
    preferences.LOOK_UP_ADDRESSES.set(kept or None)


def web_look_up(project: Project, address: str, words: str, *, in_target: bool) -> WebLookUp:
    """Return where the words can be looked up. A project that no machine may translate sends nothing to any site."""
    if project.job.policy is Policy.NO_MACHINE:
        raise DragomanError("lookup.not-allowed")
    if not (words := " ".join(words.split())):
        raise DragomanError("lookup.no-words")
    if len(words) > LONGEST_LOOK_UP:
        raise DragomanError("lookup.too-long", most=LONGEST_LOOK_UP)
    site_of(address)
    languages = [base_language(each) for each in project.job.languages[:: -1 if in_target else 1]]
    address = address.replace("{from}", languages[0]).replace("{to}", languages[1])
    site, url = site_of(address), address.replace("{text}", quote(words, safe="", errors="replace"))
    return WebLookUp(site, url, site in ALLOWED_SITES.get(project.uid))


def allow_site(project: Project, site: str) -> None:
    ALLOWED_SITES.set([*ALLOWED_SITES.get(project.uid), site], project.uid)


def forget_allowed_sites(project: Project) -> None:
    ALLOWED_SITES.set(None, project.uid)
