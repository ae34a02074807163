"""A snapshot that one automation takes and another restores, both behind a wide template."""

import pytest

from .support import guarded

WIDE = """[{trigger: template, value_template: "{{ integration_entities('input_boolean')
      | select('search', 'wide_') | select('is_state', 'on') | list != [] }}"}]"""
TAKE = "{action: scene.create, data: {scene_id: before, snapshot_entities: [lock.front_door]}}"
RESTORE = "{delay: 1}, {action: scene.turn_on, entity_id: scene.before}"


@pytest.mark.parametrize("steps", [(TAKE, RESTORE), (RESTORE, TAKE)])
async def test_it_waits_in_whichever_order_they_are_met(tmp_path, steps):
    rules = "".join(
        f"  - {{alias: {name}, triggers: {WIDE}, actions: [{own}]}}\n"
        for name, own in zip("ab", steps, strict=True)
    )
    async with guarded(tmp_path, "input_boolean: {wide_one: }\nautomation:\n" + rules) as home:
        call = {"service": "input_boolean.turn_on", "target": "input_boolean.wide_one"}
        for _ in range(2):
            assert "lock.front_door" in str(await home.reasons("ha_call_service", **call))
