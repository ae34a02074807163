"""The one path by which everything that is derived from the home learns of a change.

Whoever notices a change marks its key under a topic. Whoever keeps something derived follows the
topics that it is derived from, and catches up with their keys when it is next asked. What is only
ever rebuilt as a whole compares the topics' version. Marking is cheap and safe on any thread.
"""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from itertools import count
from typing import Any
from weakref import ref

_CLOCK = count(1)


class Topic[K]:
    """A sort of change. `K` is the key that says what has changed."""


# What Home Assistant announces. `events.py` marks these.
ENTITY_EVENT = Topic[str]()
"""An entity id. The index has yet to read it, so others follow `STATE` or `ENTITY`."""
DEVICE_EVENT = Topic[str]()
"""A device id. Others follow `DEVICE`."""
PLACE_EVENT = Topic[str]()
"""The type of an event about an area, a floor or a label. Others follow `PLACES`."""
RENAMED = Topic[tuple[str, str]]()
"""An entity's old id and its new one."""
PASSWORD = Topic[tuple[str, str]]()
"""A password helper and a value that it was given."""
EXPOSURE = Topic[str]()
"""An assistant to which other entities are now exposed."""
KIND = Topic[str]()
"""The name of a kind whose objects may have changed."""
SERVICES = Topic[str]()
"""A domain that has gained, lost or replaced a service."""
INTEGRATION = Topic[str]()
"""A domain that was loaded, or one of whose entries has changed. `homeassistant` has started."""
FILES = Topic[str]()
"""A file that we wrote, or `*` when any may have changed, as before a reload."""

# What the indexes find when they catch up.
STATE = Topic[str]()
"""An entity of which anything may have changed, its state included."""
ENTITY = Topic[str]()
"""An entity whose `EntityInfo` has changed."""
DEVICE = Topic[str]()
"""A device that has changed, or whose parent has."""
PLACES = Topic[str]()
"""`area`, `floor` or `label`, when one of that sort has changed."""
LAYOUT = Topic[str]()
"""An entity, a device, a group or a sort of place whose change can alter what a target covers."""
BEHAVIOR = Topic[str]()
"""An entity whose behavior has changed, or has to be analysed again."""
LISTENERS = Topic[str]()
"""A key under which a listener has come or gone."""
TOPICS = Topic[str]()
"""`*`, when the MQTT topics of an entity, a device or a trigger have changed."""
CONFIG = Topic[str]()
"""The `kind:id` of an object whose config has changed."""
SECRET_VALUES = Topic[str]()
"""Where a new secret value was found."""
SECRET_PARTS = Topic[str]()
"""An entity of which other parts are now secret."""

# What happens in the server itself.
SETTINGS = Topic[str]()
"""`*`, when the owner's settings or the clients have changed."""
ACTIVITY = Topic[str]()
"""`call` or `change`, when one was logged."""


class Stale[K]:
    """The keys that one follower has yet to catch up with, in the order of their last change."""

    def __init__(self) -> None:
        self._keys: dict[K, int] = {}
        self._wake: Callable[[], object] | None = None

    def __bool__(self) -> bool:
        return bool(self._keys)

    def add(self, key: K) -> None:
        """Note a key."""
        self._keys[key] = next(_CLOCK)
        if wake := self._wake:
            wake()

    def update(self, keys: Iterable[K]) -> None:
        """Note several keys."""
        for key in keys:
            self.add(key)

    def drain(self) -> Iterator[K]:
        """Remove and yield the keys that are there now.

        Keys that are not consumed stay, as do new marks.
        """
        marked = self._keys.copy()
        for key in sorted(marked, key=marked.__getitem__):
            if self._keys.pop(key, None):
                yield key

    def take(self) -> list[K]:
        """Return the keys, and forget them."""
        return list(self.drain())

    async def wait(self) -> None:
        """Wait until there is a key."""
        marked = asyncio.Event()
        self._wake = partial(asyncio.get_running_loop().call_soon_threadsafe, marked.set)
        try:
            if not self._keys:
                await marked.wait()
        finally:
            self._wake = None


class ChangeFeed:
    """Passes each change on to those who follow its topic."""

    def __init__(self) -> None:
        self._followers: dict[Topic[Any], tuple[ref[Stale[Any]], ...]] = {}
        self._versions: dict[Topic[Any], int] = {}

    def mark[K](self, topic: Topic[K], key: K) -> None:
        """Say that something has changed."""
        self._versions[topic] = next(_CLOCK)
        for follower in self._followers.get(topic, ()):
            if (stale := follower()) is not None:
                stale.add(key)

    def follow[K](self, *topics: Topic[K]) -> Stale[K]:
        """Collect the keys that are marked from now on, for as long as the result is kept."""
        stale = Stale[K]()
        for topic in topics:
            # Replaced whole, since Home Assistant's loop may be going through the old one.
            kept = (it for it in self._followers.get(topic, ()) if it() is not None)
            self._followers[topic] = (*kept, ref(stale))
        return stale

    def version(self, *topics: Topic[Any]) -> Hashable:
        """Return a token that stays equal until one of the topics is marked."""
        return tuple(map(self._versions.get, topics))
