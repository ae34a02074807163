"""ha_search."""

from ..insight.search import KINDS, search
from ..model.arguments import Arg, limit, texts
from ..model.replies import Page
from .base import Call, Tool


async def _run(call: Call) -> Page:
    if call.box.library.stale:
        await call.box.library.refresh(call.workspace())
    return await search(
        call.box.catalog, call.view, call.arguments, call.window, guest=call.caller.guest
    )


TOOL = Tool(
    name="ha_search",
    title="Search the home",
    description=(
        "Find entities (with states), devices, areas and text inside configs. Forgives typos. "
        "Filters alone list what matches, such as all lights that are on."
    ),
    arguments={
        "query": Arg(
            "string",
            "Words from a name, id or room",
            example="kitchen lamp",
            aliases=("name", "q", "search"),
            max_size=500,
        ),
        "kinds": Arg("array", items=Arg("string", choices=KINDS)),
        "domain": texts(),
        "area": texts("Ids or names", aliases=("area_id",)),
        "floor": texts(aliases=("floor_id",)),
        "label": texts(aliases=("label_id",)),
        "state": texts(),
        "device_class": texts(),
        "limit": limit(10),
    },
    run=_run,
)
