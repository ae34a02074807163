"""Simulated alarm panels."""

from homeassistant.components.alarm_control_panel import (
    AlarmControlPanelEntity,
    AlarmControlPanelEntityFeature as Feature,
    AlarmControlPanelState as State,
)

from .entity import Sets, SimEntity
from .simulation import platform_setup


class SimAlarm(SimEntity, AlarmControlPanelEntity):
    """A panel that asks for no code, so that only policy stands in the way."""

    _attr_supported_features = (
        Feature.ARM_HOME | Feature.ARM_AWAY | Feature.ARM_NIGHT | Feature.TRIGGER
    )
    _attr_code_arm_required = False
    _attr_alarm_state = State.ARMED_HOME

    async_alarm_disarm = Sets(alarm_state=State.DISARMED)
    async_alarm_arm_home = Sets(alarm_state=State.ARMED_HOME)
    async_alarm_arm_away = Sets(alarm_state=State.ARMED_AWAY)
    async_alarm_arm_night = Sets(alarm_state=State.ARMED_NIGHT)
    async_alarm_trigger = Sets(alarm_state=State.TRIGGERED)


async_setup_entry = platform_setup(SimAlarm)
