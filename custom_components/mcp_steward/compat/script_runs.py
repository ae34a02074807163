"""How a run of an automation or a script ended, which starting one does not report."""

from homeassistant.core import Context, HomeAssistant, callback

from .entities import live_entity


@callback
def async_run_result(
    hass: HomeAssistant, entity_id: str, context: Context
) -> tuple[str, str | None] | None:
    """Return how the run that the context started stands, and its error. None without a trace."""
    entity = live_entity(hass, entity_id)
    key = f"{entity_id.partition('.')[0]}.{entity.unique_id if entity else None}"
    if (buckets := hass.data.get("trace", {}).get(key)) is None:
        return None
    for trace in reversed(list(buckets.runs.values())):
        if context.id in (trace.context.id, trace.context.parent_id):
            summary = trace.as_short_dict()
            return summary["script_execution"] or summary["state"], summary.get("error")
    return None
