"""Apps, packages and radios, against their stand-ins."""

from copy import deepcopy

from homeassistant.helpers import device_registry as dr
from tests.kinds.stand_ins.marketplace import add_marketplace
from tests.kinds.stand_ins.radios import add_radios
from tests.kinds.stand_ins.supervisor import add_supervisor

from . import Specimen

SPECIMENS = [
    Specimen(
        kind="app",
        id="core_zwave",
        update={"boot": "manual", "watchdog": True, "network": {"3000/tcp": 3001}},
        bad={"boot": "sometimes"},
        cause="manual",
        outside=lambda house, slug: deepcopy(house.supervisor.apps[slug]),
        deletes=False,
        prepare=add_supervisor,
    ),
    Specimen(
        kind="package",
        id="ada/moon",
        outside=lambda house, name: house.marketplace.repositories.get_by_full_name(name),
        deletes=False,
        prepare=add_marketplace,
    ),
    Specimen(
        kind="radio",
        id="light.dimmer",
        outside=lambda house, _: dr.async_get(house.hass).async_get(house.radios.ids["Dimmer"]),
        deletes=False,
        prepare=add_radios,
    ),
]
