from . import Specimen
from .household import stored

SPECIMENS = [
    Specimen(
        kind="scenario",
        create={
            "name": "The porch stays dark",
            "start": "2040-01-02T12:00",
            "end": "2040-01-02T12:10",
            "expect": [{"service": "light.turn_on", "entity_id": "light.porch_light", "times": 0}],
        },
        update={"name": "Dark at noon"},
        bad={"states": [{"entity_id": "light.porch_light", "state": "on", "at": "2h"}]},
        cause="not between start and end",
        outside=lambda house, key: stored(house, "mcp_steward.scenarios").get(key),
    ),
]
