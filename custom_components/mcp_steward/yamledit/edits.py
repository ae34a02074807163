"""The edits of a document, and what each does to the data, apart from any text."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from .values import Path, YamlEditError, has, spell


class Verb(Enum):
    """The sorts of edit: set, insert, delete and rename."""

    SET = auto()
    INSERT = auto()
    DELETE = auto()
    RENAME = auto()


@dataclass(frozen=True, slots=True)
class Edit:
    """One edit. For a rename, `value` is the new key."""

    verb: Verb
    path: Path
    value: Any = None

    def below(self) -> Edit:
        """Return the edit as seen from one step down its path."""
        return Edit(self.verb, self.path[1:], self.value)

    def applied(self, data: Any, depth: int = 0) -> Any:
        """Return the edited data, which shares all that is unchanged."""
        if not self.path:
            if self.verb is not Verb.SET:
                raise YamlEditError("the path is empty; name a key or an index")
            return self.value
        step, last = self.path[depth], depth == len(self.path) - 1
        if last and self.verb is Verb.INSERT:
            return self._inserted([] if data is None else data, step)
        creates = self.verb in (Verb.SET, Verb.INSERT)
        if data is None and creates and isinstance(step, str):
            data = {}
        if not has(data, step) and not (creates and isinstance(data, dict)):
            raise YamlEditError(f"there is nothing at {spell(self.path[: depth + 1])}")
        if last and self.verb is Verb.RENAME:
            return self._renamed(data, step)
        copy = data.copy()
        if not last:
            copy[step] = self.applied(data[step] if has(data, step) else None, depth + 1)
        elif self.verb is Verb.SET:
            copy[step] = self.value
        else:
            del copy[step]
        return copy

    def _inserted(self, data: Any, index: Any) -> list[Any]:
        if not isinstance(data, list):
            raise YamlEditError(f"{spell(self.path[:-1])} is not a list")
        if type(index) is not int or not 0 <= index <= len(data):
            raise YamlEditError(f"the index in {spell(self.path)} must be from 0 to {len(data)}")
        return [*data[:index], self.value, *data[index:]]

    def _renamed(self, data: Any, key: Any) -> dict[Any, Any]:
        if not isinstance(data, dict):
            raise YamlEditError(f"{spell(self.path[:-1])} is not a mapping")
        if self.value in data and self.value != key:
            raise YamlEditError(f"{spell((*self.path[:-1], self.value))} already exists")
        return {self.value if name == key else name: value for name, value in data.items()}
