"""A list of triggers inside the list of triggers, as blueprints and anchors make them."""

from tests.small_homes import home

from .messy import findings

PACKAGE = """\
automation:
  - id: nested
    alias: Nested
    triggers:
      - triggers:
          - {trigger: event, event_type: go}
          - {trigger: state, entity_id: light.porch_light, to: "On"}
    actions: [UNLOCK]
"""


async def test_the_audit_reads_each_nested_trigger(tmp_path):
    async with home(tmp_path, PACKAGE) as (_, client):
        own = {it["check"]: it for it in await findings(client) if it.get("id") == "nested"}
    assert own["never_fires"]["path"].startswith("/triggers/0/triggers/1")
    assert "protected" in own
    assert "None" not in str(own)
