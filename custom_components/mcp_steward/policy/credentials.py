"""Bearer keys and OAuth grants. Only hashes are stored, so the file alone gives no access."""

from dataclasses import dataclass
import hashlib
import secrets

ACCESS_SECONDS = 3600
REFRESH_SECONDS = 90 * 86400
REUSE_SECONDS = 120
"""How long a spent refresh token still answers. Apps retry, and refresh from several processes."""


def new_secret(mark: str = "") -> tuple[str, str]:
    """Return a secret and its hash. It has the shape of a webhook id, which redaction knows.

    `mark` is a few hex digits that it begins with, by which `has_mark` knows it once it is spent.
    """
    secret = f"mcp_{mark}{secrets.token_hex(24)[len(mark) :]}"
    return secret, hashed(secret)


def has_mark(secret: str, mark: str) -> bool:
    """Tell whether a secret was made with this mark."""
    return secret.startswith(f"mcp_{mark}")


def hashed(secret: str) -> str:
    """Hash a secret. It is random and long, so it needs no salt."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@dataclass(frozen=True, kw_only=True)
class Credential:
    """The bearer key of a client, or the secret of a preset OAuth client."""

    secret_hash: str
    redirect_uris: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Grant:
    """One OAuth sign-in, with its current tokens."""

    id: str
    client_id: str
    app_id: str
    """The OAuth `client_id` that the tokens were given to."""
    approver_id: str
    access_hash: str = ""
    refresh_hash: str = ""
    spent_hash: str = ""
    """The code or refresh token that was used last."""
    issued: float = 0
