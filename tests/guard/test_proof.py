"""If a generated home's lock opens, the policy has asked."""

import pytest

from .proof import trial


@pytest.mark.parametrize("seed", [1, 2, 3])
async def test_no_route_opens_the_lock_unasked(tmp_path, seed):
    results = await trial(tmp_path, seed)
    assert not [str(it) for it in results if it.opened and not it.asked]
    # The homes must prove something: most open, and not every other one asks.
    shut = [it for it in results if not it.opened]
    assert len(results) - len(shut) >= 25
    assert sum(not it.asked for it in shut) >= len(shut) / 2 > 0
