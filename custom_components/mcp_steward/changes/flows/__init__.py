"""Running Home Assistant's flows, one judged plan for each call."""
