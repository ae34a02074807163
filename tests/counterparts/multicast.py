"""A network link for what finds its peers by multicast, which loopback does not carry."""

from contextlib import contextmanager
import os
from pathlib import Path
import socket
import subprocess

INTERFACE = "test0"


@contextmanager
def multicast_link():
    """Add a pair of interfaces that lead only to each other, inside the suite's own namespace."""
    assert socket.if_nameindex() == [(1, "lo")], "Run this with scripts/test-counterparts."
    commands = (
        f"link add {INTERFACE} type veth peer name test1",
        f"address add 192.0.2.1/24 dev {INTERFACE}",
        f"address add fd00:6d::1/64 dev {INTERFACE} nodad",
        f"link set {INTERFACE} up",
        "link set test1 up",
        f"route add 224.0.0.0/4 dev {INTERFACE}",
    )
    subprocess.run(["ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)
    try:
        # This lets ping work without privileges.
        Path("/proc/sys/net/ipv4/ping_group_range").write_text(f"{os.getgid()} {os.getgid()}")
        yield
    finally:
        subprocess.run(["ip", "link", "delete", INTERFACE], check=True)
