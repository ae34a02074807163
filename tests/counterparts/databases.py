"""The databases that Home Assistant's recorder supports, each empty and with a password."""

import asyncio
from contextlib import asynccontextmanager, contextmanager
import os
from pathlib import Path
import shutil
import signal
from tempfile import TemporaryDirectory

from scripts.house.folder import free_port

from .programs import serving

PASSWORD = "heron-quartz-4471"
_POSTGRESQL = list(Path("/usr/lib/postgresql").glob("*/bin"))
# PostgreSQL refuses to run as root.
_AS_USER = {"user": "nobody"} if os.geteuid() == 0 else {}


@contextmanager
def _folder():
    # Other users cannot enter pytest's folders.
    with TemporaryDirectory() as name:
        if _AS_USER:
            shutil.chown(name, **_AS_USER)
        yield Path(name)


async def _run(*command, cwd):
    output = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.STDOUT}
    process = await asyncio.create_subprocess_exec(*command, cwd=cwd, **output, **_AS_USER)
    said, _ = await process.communicate()
    assert process.returncode == 0, said.decode()


@asynccontextmanager
async def postgresql():
    """Run PostgreSQL, and yield a `db_url`."""
    programs, port = max(_POSTGRESQL), free_port()
    with _folder() as folder:
        data = folder / "data"
        (folder / "password").write_text(PASSWORD)
        await _run(
            *(programs / "initdb", data, "--username=hass", "--pwfile=password", "--no-sync"),
            *("--auth=scram-sha-256", "--encoding=UTF8", "--locale=C.UTF-8"),
            # Like most servers, and unlike SQLite, it sorts by the rules of a language.
            *("--locale-provider=icu", "--icu-locale=en-US"),
            cwd=folder,
        )
        async with serving(
            *(programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", "", "-F"),
            *("-c", "timezone=America/New_York"),
            port=port,
            log=folder / "log",
            cwd=folder,
            **_AS_USER,
        ) as server:
            yield f"postgresql://hass:{PASSWORD}@127.0.0.1:{port}/postgres"
            # At any other signal, it would wait for its clients to leave.
            server.send_signal(signal.SIGINT)


@asynccontextmanager
async def mariadb():
    """Run MariaDB, and yield a `db_url`."""
    port = free_port()
    with _folder() as folder:
        common = ("--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=8M")
        await _run("mariadb-install-db", *common, "--skip-test-db", cwd=folder)
        (folder / "first.sql").write_text(
            "CREATE DATABASE hass CHARACTER SET utf8mb4;\n"
            f"GRANT ALL ON *.* TO hass@'127.0.0.1' IDENTIFIED BY '{PASSWORD}';\n"
        )
        async with serving(
            *("/usr/sbin/mariadbd", *common, "--bind-address=127.0.0.1", f"--port={port}"),
            *(f"--socket={folder}/socket", f"--init-file={folder}/first.sql"),
            *("--skip-name-resolve", "--innodb-flush-log-at-trx-commit=0"),
            "--default-time-zone=-05:00",
            port=port,
            log=folder / "log",
            cwd=folder,
            **_AS_USER,
        ):
            yield f"mysql://hass:{PASSWORD}@127.0.0.1:{port}/hass?charset=utf8mb4"


@asynccontextmanager
async def sqlite():
    """Yield the `db_url` of a new file."""
    with TemporaryDirectory() as folder:
        yield f"sqlite:///{folder}/home.db"
