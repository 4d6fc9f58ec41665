"""The model server that the user has set up, if any, its key, and when it may be used."""

import os
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from dragoman.library import preferences
from dragoman.library.policies import Policy
from dragoman.library.preferences import changing_settings
from dragoman.library.system_keyring import forget_secret, keep_secret, read_secret
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, no_notice

if TYPE_CHECKING:
    from dragoman_engines.llm.server import Server

KEY_VARIABLE = "DRAGOMAN_SERVER_KEY"
_PURPOSE = "server key"


def stored_server() -> "Server | None":
    """Return the server without its key, which may take a prompt to read. See `with_key`."""
    return _server(preferences.SERVER.get())


def has_key() -> bool:
    return bool(_key_fields(preferences.SERVER.get()))


def store_server(server: "Server | None", notify: Notify = no_notice, *, keep_key: bool = False) -> None:
    """Set the server, or turn it off. Its key takes the place of the stored one, unless that is to be kept."""
    before = preferences.SERVER.get()
    key: dict[str, str] = {}
    if server and keep_key:
        key = _key_fields(before)
    elif server and server.key:
        key = {"keyring": name} if (name := keep_secret(server.key, _PURPOSE)) else {"key": server.key}
    with changing_settings() as settings:
        settings["server"] = server and asdict(replace(server, key="")) | key
    old_name = before.get("keyring")
    if old_name and old_name != key.get("keyring") and not forget_secret(old_name):
        notify(Message("pipeline.key-left-in-keyring", name=old_name))
    if "key" in key and not keep_key:
        notify(Message("pipeline.key-unencrypted"))


def secure_key(notify: Notify = no_notice) -> None:
    """Move a key that is in the settings file into the system's keyring, if one can be opened."""
    fields = preferences.SERVER.get()
    if not fields.get("key"):
        return
    name = keep_secret(fields["key"], _PURPOSE)
    with changing_settings() as settings:
        # The server may have been changed while the keyring waited to be unlocked.
        is_moved = bool(name) and settings.get("server") == fields
        if is_moved:
            settings["server"] = fields | {"key": "", "keyring": name}
    if not name:
        notify(Message("pipeline.key-unencrypted"))
    elif not is_moved:
        forget_secret(name)


def with_key(server: "Server") -> "Server":
    """Return the stored server with its key, ready to be called. No other server is given that key."""
    secure_key()
    fields = preferences.SERVER.get()
    if server != _server(fields) or not _key_fields(fields):
        return server
    if key := fields.get("key") or read_secret(fields["keyring"]) or os.environ.get(KEY_VARIABLE):
        return replace(server, key=key)
    raise DragomanError("pipeline.key-unreadable", server=str(server), variable=KEY_VARIABLE)


def allowed_server(policy: Policy) -> "Server | None":
    """Return the server if this policy lets text go to it. One on another machine needs the policy's leave."""
    server = stored_server() if policy is not Policy.NO_MACHINE else None
    return server if server and (policy is Policy.SERVER or server.is_on_this_machine) else None


def _key_fields(fields: dict[str, str]) -> dict[str, str]:
    """Return the field that holds the key itself or its name in the keyring, if there is one."""
    return {name: fields[name] for name in ("key", "keyring") if fields.get(name)}


def _server(fields: dict[str, str]) -> "Server | None":
    if not fields:
        return None
    from dragoman_engines.llm.server import Server

    return Server(fields.get("address", ""), fields.get("model", ""), style=fields.get("style", ""))
