"""How a run of an automation or a script ended."""

from .traces import async_run_result

__all__ = ["async_run_result"]
