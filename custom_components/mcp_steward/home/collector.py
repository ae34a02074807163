"""Keeping our passing objects from bringing on a full garbage collection.

A full collection stops every thread, for half a second in a large home. Python starts one when
enough objects have been promoted to the oldest generation, even if they have long been freed.
"""

import gc

# Young collections before survivors are promoted. It bounds the wait when calls never pause.
_PATIENCE = 200


class Unpromoted:
    """While any such block runs, survivors stay in the middle generation. For our loop only."""

    def __init__(self) -> None:
        self._blocks = 0
        self._usual = gc.get_threshold()

    def __enter__(self) -> None:
        if not self._blocks:
            self._usual = gc.get_threshold()
            gc.set_threshold(self._usual[0], _PATIENCE)
        self._blocks += 1

    def __exit__(self, *_: object) -> None:
        self._blocks -= 1
        if not self._blocks:
            gc.set_threshold(*self._usual)
            # What was put off is cheapest now, before the next call adds its own objects.
            if gc.get_count()[1] > self._usual[1] and gc.isenabled():
                gc.collect(1)


UNPROMOTED = Unpromoted()
