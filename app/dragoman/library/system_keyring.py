"""Secrets in the system's keyring: Windows's Credential Manager, the macOS Keychain or Linux's Secret Service.

Any call may show the system's prompt to unlock it. Each system has errors of its own, so all are caught.
"""

import uuid
from contextlib import suppress

_SERVICE = "Dragoman"


def keep_secret(secret: str, purpose: str) -> str:
    """Store the secret and return its name. The name is empty if there is no keyring, or it stays locked."""
    name = f"{purpose} {uuid.uuid4().hex[:12]}"
    with suppress(Exception):
        import keyring

        keyring.set_password(_SERVICE, name, secret)
    # A keyring that the user has turned off takes a secret and forgets it.
    return name if read_secret(name) == secret else ""


def read_secret(name: str) -> str:
    """Return the secret of that name, or an empty string if it cannot be had."""
    with suppress(Exception):
        import keyring

        return keyring.get_password(_SERVICE, name) or ""
    return ""


def forget_secret(name: str) -> bool:
    """Delete the secret, and tell whether the keyring is now without it."""
    with suppress(Exception):
        import keyring

        if keyring.get_password(_SERVICE, name) is not None:
            keyring.delete_password(_SERVICE, name)
        return True
    return False
