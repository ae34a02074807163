"""The rewriting, on texts whose right result is known by construction."""

from random import Random

import pytest

from custom_components.mcp_steward.automation.swap import Swap
from custom_components.mcp_steward.features.refactor.rewrite_ids import respelt
from custom_components.mcp_steward.kinds.base import Item
from custom_components.mcp_steward.kinds.index.configs import IndexedConfig
from custom_components.mcp_steward.yamledit import Document

OLD = "light.hall"
# @ is the entity and ¤ the second half of its id. All else has to stay.
MEANT = [
    "entity_id: @",
    "entity_id: '@'  # light.hall",
    'entity_id: [light.hall_2, "@"]',
    "entity_id: light.hall_2,@ , light.hal",
    "entity_id:\n  - light.hall_2\n  - @  # this",
    "entities:\n  # Above\n  @:  # beside\n    state: 'on'  # inside\n  light.hall_2: 'off'",
    "entities: {@: 'on', light.hall_2: 'off'}",
    "metadata:\n  @:\n    entity_only: true",
    "source: @",
    "state: \"{{ states('@') }} {{ states('light.hall_2') }}\"",
    "state: '{{ is_state(''@'', ''on'') }}'",
    "state: >-\n  {{ states.@.state }}\n  {{ states.light.hall_2 }}\n\n  {{ light.hall }}",
    "state: |\n  {# light.hall #}\n  {{ states['@'] }} {{ states.light['¤'] }}",
    "entity_id: >\n  {% if x %}@{% else %}\n  light.hall_2{% endif %}",
    "message: \"light.hall is {{ states('@') }}\"",
    "label: \"[[[ return states['@'].state ]]]\"",
    "tap_action:\n  action: \"[[[ return states['@'].state ? 'toggle' : 'none' ]]]\"",
]
ALIKE = [
    "entity_id: light.hall_2",
    "entity_id: flight.hall",
    "entity_id: switch.hall",
    "alias: light.hall",
    "action: light.hall",
    "message: See light.hall",
    "image: /local/light.hall.png",
    "entity_id: \"{{ 'light.hall' ~ n }}\"",
    'entity_id: "light.hall{{ n }}"',
    'state: "{{ my.light.hall }} {{ states.light.hallway }}"',
    "state: \"{{ x | select('match', 'light.hall') }}\"",
]


@pytest.mark.parametrize("seed", range(4))
def test_only_the_id_changes(seed):
    rng = Random(seed)
    for _ in range(60):
        name = rng.choice(["stoop", "hall_3", "h", "hall_light_hall"])
        parts = rng.choices([*MEANT, *ALIKE], k=rng.randint(1, 5))
        text = "".join("- " + it.replace("\n", "\n  ") + "\n" for it in parts)
        text = text.replace("\n", rng.choice(["\n", "\r\n"]))
        before, after = (text.replace("@", "light.¤").replace("¤", it) for it in ("hall", name))
        document = Document.parse(before)
        data = Swap({OLD: f"light.{name}"})(document.data)
        assert respelt(document, data, {OLD: f"light.{name}"}).text == after
        assert Swap({f"light.{name}": OLD})(data) == document.data


@pytest.mark.parametrize("text", MEANT)
def test_all_that_is_rewritten_is_found(text):
    data = Document.parse(text.replace("@", OLD).replace("¤", "hall")).data
    entry = IndexedConfig.of("file", Item(id="", name="", config=data))
    found = (*entry.references, *entry.mentions)
    assert any(it.id == OLD and it.kind in ("entity", "maybe") for it in found)


def test_members_stay_single_and_templates_valid():
    swap = Swap({OLD: "light.2nd"})
    assert swap({"entity_id": [OLD, "light.2nd"]}) == {"entity_id": ["light.2nd"]}
    assert swap({"entity_id": "light.hall, light.2nd"}) == {"entity_id": "light.2nd"}
    assert swap({OLD: "on", "light.2nd": "off"}) == {"light.2nd": "off"}
    assert swap("{{ states.light.hall.state }}") == "{{ states.light['2nd'].state }}"
