"""Every use of Home Assistant's private interfaces."""
