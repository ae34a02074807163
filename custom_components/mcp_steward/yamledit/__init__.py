"""Edit YAML text so that only the bytes of the edit change."""

from .align import differences
from .carrying import comments_kept, comments_lost, transplanted, without_heading
from .document import Document
from .keys import with_keys_renamed
from .patch import Patch
from .repeats import unmarked, with_repeats_marked, without_marks
from .values import Path, Tagged, YamlEditError, fingerprint, same
from .writer import dump

__all__ = [
    "Document",
    "Patch",
    "Path",
    "Tagged",
    "YamlEditError",
    "comments_kept",
    "comments_lost",
    "differences",
    "dump",
    "fingerprint",
    "same",
    "transplanted",
    "unmarked",
    "with_keys_renamed",
    "with_repeats_marked",
    "without_heading",
    "without_marks",
]
