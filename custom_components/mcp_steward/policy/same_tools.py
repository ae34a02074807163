"""Which tools do the same, so that a limit on one holds through the others."""

from collections.abc import Iterable

from ..automation.services import READS, kind_of
from ..model.effects import Cause, Effect

_SET, _DELETE, _CALL = "ha_set", "ha_delete", "ha_call_service"
_BY_VERB = {
    "create": {_SET},
    "change": {_SET},
    "rename": {_SET, "ha_refactor"},
    "configure": {"ha_run_flow"},
    "delete": {_DELETE},
}
DONE_BY = {
    _SET: ("ha_apply", "ha_operate", "ha_refactor", "ha_run_flow", "ha_undo"),
    _DELETE: ("ha_apply", "ha_operate", _SET, "ha_undo"),
    "ha_refactor": ("ha_undo",),
    "ha_run_flow": ("ha_undo",),
    _CALL: ("ha_announce", "ha_operate"),
    "ha_operate": (_CALL,),
}
"""For the owner: the other tools that can do a tool's work."""


def tools_for(effect: Effect, called: str) -> set[str]:
    """Return the tools whose job an effect does, when it comes from a call of the tool `called`."""
    if effect.verb:
        # What a deletion takes along, such as a label off its entities, is part of deleting.
        return {_DELETE} if called == _DELETE else _BY_VERB[effect.verb]
    if effect.cause is not Cause.CALLED or effect.via or effect.kind or effect.remark:
        return set()
    if kind_of(effect.action):
        return {_CALL, "ha_operate"} if called == _CALL or effect.entity_id else set()
    return {_CALL} if effect.entity_id and effect.action not in READS else set()


def tools_for_all(effects: Iterable[Effect], called: str) -> set[str]:
    """Return the tools whose work a plan does."""
    return {called}.union(*(tools_for(it, called) for it in effects))
