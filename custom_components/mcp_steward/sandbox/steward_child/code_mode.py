"""Runs one program on Monty.

Monty has a process of its own, but its host builds Python objects from whatever the program hands
out, millions of them if it likes. So the host is here, and only bounded JSON goes further.
"""

from functools import partial
import json
import os
import resource
import sys
from typing import Any

import pydantic_monty as monty

from .link import Link, jsonable

_EXHAUSTED = (TimeoutError, MemoryError, RecursionError)
_ERROR_CHARACTERS = 1500


def _bounded(value: Any, most: int, what: str) -> Any:
    """Convert a value to JSON data, up to a size.

    It is encoded piece by piece, since a list that holds another many times is small only in
    memory.
    """
    pieces, size = [], 0
    encoder = json.JSONEncoder(default=jsonable, ensure_ascii=False, separators=(",", ":"))
    for piece in encoder.iterencode(value):
        if (size := size + len(piece)) > most:
            raise MemoryError(f"{what} may be at most {most} characters of JSON")
        pieces.append(piece)
    return json.loads("".join(pieces))


class _Host:
    def __init__(self, link: Link, job: dict[str, Any]) -> None:
        self._link = link
        self._job = job
        self._room: int = job["printed"]

    def _call(self, tool: str, /, *given: Any, **arguments: Any) -> Any:
        if given and not (len(given) == 1 and isinstance(given[0], dict)):
            raise TypeError(f"{tool} takes keyword arguments")
        arguments = _bounded(dict(*given) | arguments, self._job["arguments"], "Arguments")
        text, is_error = self._link.ask(tool=tool, arguments=arguments)
        if is_error:
            raise RuntimeError(text)
        return json.loads(text)

    def _print(self, _: str, text: str) -> None:
        if self._room >= 0:
            cut = "... [cut]" if len(text) > self._room else ""
            self._link.send({"printed": text[: self._room] + cut})
            self._room -= len(text)

    def run(self) -> Any:
        job = self._job
        with (
            monty.Monty(max_processes=1) as pool,
            pool.checkout(limits=job["limits"], os_policy={"timezone": job["zone"]}) as session,
        ):
            value = session.feed_run(
                job["source"],
                inputs={"inputs": job["inputs"]},
                external_lookup={name: partial(self._call, name) for name in job["tools"]},
                print_callback=self._print,
            )
        return _bounded(value, job["result"], "The result")


def _failure(err: Exception) -> dict[str, Any]:
    cause = err.exception() if isinstance(err, monty.MontyError) else err
    traced = isinstance(err, (monty.MontyRuntimeError, monty.MontySyntaxError))
    frames = err.traceback() if traced else []  # type: ignore[attr-defined]
    return {
        "error": f"{type(cause).__name__}: {str(cause)[:_ERROR_CHARACTERS]}",
        "line": frames[-1].line if frames else None,
        # Monty's process is killed when it overruns a limit within one operation.
        "exhausted": isinstance(cause, _EXHAUSTED) or isinstance(err, monty.MontyCrashedError),
    }


def _main() -> None:
    os.nice(10)
    resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[1]),) * 2)
    link = Link()
    try:
        link.send({"value": _Host(link, link.receive()).run()})
    except Exception as err:  # noqa: BLE001
        link.send(_failure(err))


if __name__ == "__main__":
    _main()
