"""Comparing names as people and models misspell them."""

from collections.abc import Iterable
from functools import lru_cache
import re
import unicodedata

from .errors import Code, StewardError

_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})  # noqa: RUF001
# These scripts have no spaces, so each character is a word.
_CJK = r"\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_CJK}]|\d+|[^\W\d_{_CJK}]+")


def words(text: str) -> list[str]:
    """Split text into words without case or accents."""
    text = text.casefold()
    if not text.isascii():
        parts = unicodedata.normalize("NFKD", text).translate(_UNACCENTED)
        text = "".join(char for char in parts if unicodedata.category(char)[0] != "M")
    return _WORD.findall(text)


@lru_cache(maxsize=4096)
def slug(name: str) -> str:
    """Reduce a name to what is left without case, accents and punctuation."""
    return "_".join(words(name))


def nearest(text: str, names: Iterable[str]) -> list[str]:
    """Return up to three names that the text may have meant."""
    # Home Assistant imports this module at start-up; the server's thread loads the library.
    from rapidfuzz import fuzz, process  # noqa: PLC0415

    hits = process.extract(
        text[:200].lower(), list(names), scorer=fuzz.ratio, limit=3, score_cutoff=55
    )
    return [name for name, score, _ in hits if score > hits[0][1] - 12]


def unknown(what: str, text: str, names: Iterable[str]) -> StewardError:
    """Build the error for a name that is not among the names."""
    return StewardError(
        Code.NOT_FOUND, f"No {what} '{text[:200]}'.", did_you_mean=nearest(text, names)
    )
