# Made-up values. Tests look for them in replies and logs.
alarm_code: "73914862"
wifi_password: quartz-heron-lantern-58
