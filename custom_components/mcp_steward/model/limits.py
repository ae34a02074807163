"""Limits past which a request is refused."""

REQUEST_BYTES = 4 * 1024 * 1024
REQUEST_VALUES = 200_000
NESTING = 64
TEMPLATE_CHARACTERS = 100_000
SAVED_TEMPLATE_CHARACTERS = 25_000
"""Home Assistant compiles a saved template in its own process, which stops every thread."""
TEMPLATE_SECONDS = 3
TEXT_CHARACTERS = 1000
PROMPT_CHARACTERS = 4000
LIST_ITEMS = 100
BODY_BYTES = 256 * 1024
CONFIG_BYTES = 3 * 1024 * 1024
BYTES_PER_VALUE = 8
"""An object holds at most one value for every so many bytes of its limit."""
SERVICE_VALUES = 5000
STEPS_PER_CHANGE = 2000
WAITING_PER_CLIENT = 50
SCHEDULED_PER_CLIENT = 100
CALLS_IN_FLIGHT = 128
BYTES_IN_FLIGHT = 4 * REQUEST_BYTES
"""Both are for each client, so that one cannot use up another's."""
QUEUED_PER_CLIENT = 2
QUEUED_PER_TOOL = 4
"""How many calls of one queued tool run at once."""
REPLY_BYTES = 39_000
"""Codex and Gemini CLI cut a reply at 40,000, counting their own words. OpenCode drops one at 50 KB."""
