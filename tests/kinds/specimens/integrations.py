from . import Specimen


async def _add_list(house):
    flows = house.hass.config_entries.flow
    await flows.async_init(
        "local_todo", context={"source": "user"}, data={"todo_list_name": "Jobs"}
    )
    await house.hass.async_block_till_done()


def _entry(house, entry_id):
    entry = house.hass.config_entries.async_get_entry(entry_id)
    return entry and (entry.title, entry.pref_disable_polling, entry.state)


def _attributes(house, entity_id):
    state = house.hass.states.get(entity_id)
    return state and dict(state.attributes)


SPECIMENS = [
    Specimen(
        kind="integration",
        prepare=_add_list,
        id=lambda house: house.hass.config_entries.async_entries("local_todo")[0].entry_id,
        update={"title": "Chores", "disable_polling": True},
        bad={"disable_poling": True},
        cause="disable_polling",
        outside=_entry,
        deletes=False,
    ),
    Specimen(
        kind="helper",
        label="stored",
        id="input_number.fan_speed",
        create={"name": "Fan speed", "min": 0, "max": 10, "step": 0.5, "icon": "mdi:fan"},
        update={"max": 20},
        bad={"mode": "dial"},
        cause="/mode",
        outside=_attributes,
    ),
    Specimen(
        kind="helper",
        label="flow",
        create={
            "helper_type": "template",
            "template_type": "sensor",
            "name": "Answer",
            "state": "{{ 42 }}",
            "unit_of_measurement": "W",
        },
        update={"device_class": "power"},
        bad={"state": "{{ 42"},
        cause="/state",
        outside=_attributes,
    ),
    Specimen(
        kind="helper",
        label="yaml",
        id="input_text.fridge_note",
        update={"icon": "mdi:bell"},
        bad={"icon": "bell"},
        cause="/icon",
        outside=_attributes,
    ),
    Specimen(
        kind="helper",
        label="yaml without a reload service",
        id="counter.coffees",
        update={"step": 2},
        bad={"step": "big"},
        cause="/step",
        outside=_attributes,
    ),
]
