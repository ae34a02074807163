from . import Specimen
from .household import stored

SPECIMENS = [
    Specimen(
        kind="snippet",
        create={"name": "Count lights", "source": "len(ha_search(domain='light'))\n"},
        update={"description": "How many lights there are"},
        bad={"source": "x" * 20_001},
        cause="20000",
        outside=lambda house, key: stored(house, "mcp_steward.snippets").get(key),
    ),
]
