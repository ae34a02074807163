"""ha_get_state."""

from ..home.hop import paced
from ..insight.states import entity_in_full
from ..model.arguments import Arg, entities, texts
from ..model.errors import StewardError, raise_all
from ..model.replies import Page
from ..model.values import present
from .base import Call, Tool


async def _run(call: Call) -> Page:
    wanted = list(dict.fromkeys(call.arguments["entity_ids"]))
    states, errors = [], []
    async for text in paced(wanted[call.window]):
        try:
            entity_id = await call.names.entity(text)
            states.append(entity_in_full(call.view, entity_id, call.arguments.get("attributes")))
        except StewardError as err:
            errors.append(err)
            states.append({"error": call.view.echo(str(err)), **err.details})
    if len(errors) == len(states):
        raise_all(errors)
    return Page("states", states, len(wanted), present(not_found=len(errors) or None))


TOOL = Tool(
    name="ha_get_state",
    title="Read states",
    description="Current state and attributes of entities.",
    arguments={
        "entity_ids": entities(
            "Ids or exact names",
            required=True,
            example=["light.kitchen"],
            aliases=("entities", "entity", "id", "ids", "name"),
        ),
        "attributes": texts("Only these, or 'all'"),
        "limit": Arg("integer", default=200, bounds=(1, 1000), listed=False),
    },
    run=_run,
)
