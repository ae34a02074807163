"""What a scene has stored of an entity is not checked as if it were a target."""

from tests.small_homes import home

PACKAGE = """
scene:
  - id: captured
    name: Captured
    entities:
      light.kitchen_lamp: {state: "on", device_id: "21", area_id: zone_4}
      light.gone: "on"
"""


async def test_an_integrations_own_ids_in_a_scene_are_no_finding(tmp_path):
    async with home(tmp_path, PACKAGE, profile="build") as (_, client):
        found = str(await client.call("ha_audit", checks=["unknown_reference"]))
        assert "light.gone" in found
        assert "'21'" not in found
        assert "zone_4" not in found
