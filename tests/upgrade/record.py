"""Record a home that was used with a release, for the upgrade test to open.

    python -m tests.upgrade.record HEAD 2.0.0

That commit is unpacked into a temporary folder, where `use.py` runs its code in a real Home
Assistant. The configuration folder that results is kept as `homes/2.0.0.tar.xz`.
"""

import argparse
from io import BytesIO
import os
from pathlib import Path
import subprocess
import sys
import tarfile
from tempfile import TemporaryDirectory

HERE = Path(__file__).parent
HOMES = HERE / "homes"
# Each test run has a port of its own, and Home Assistant makes the others again.
LEFT_OUT = (".storage/http", "blueprints/*/homeassistant/*", "**/__pycache__/*")


def record(commit, release):
    with TemporaryDirectory() as temporary:
        code, used = Path(temporary, "code"), Path(temporary, "used")
        archive = subprocess.check_output(["git", "archive", commit], cwd=HERE.parents[1])
        with tarfile.open(fileobj=BytesIO(archive)) as tar:
            tar.extractall(code)
        command = [sys.executable, "-P", HERE / "use.py", used]
        subprocess.run(command, cwd=code, env=os.environ | {"PYTHONPATH": str(code)}, check=True)
        pack(used / "config", HOMES / f"{release}.tar.xz")


def pack(folder, path):
    with tarfile.open(path, "w:xz") as tar:
        for file in sorted(folder.rglob("*")):
            name = file.relative_to(folder)
            if file.is_file() and not any(map(name.full_match, LEFT_OUT)):
                member = tarfile.TarInfo(name.as_posix())
                member.size = file.stat().st_size
                tar.addfile(member, BytesIO(file.read_bytes()))


def unpack(path):
    """Return the bytes of each file of a recorded home, by its path."""
    with tarfile.open(path) as tar:
        return {it.name: tar.extractfile(it).read() for it in tar}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("commit")
    parser.add_argument("release", help="the name of the recording")
    record(**vars(parser.parse_args()))
