"""actionlint on the workflows, and shellcheck on the scripts. actionlint runs shellcheck on each step."""

from pathlib import Path
import re
import subprocess

ROOT = Path(__file__).parents[2]
SHELL_SCRIPT = re.compile(rb"#!.*\b(ba)?sh\b|# shellcheck shell=")


def findings(*command):
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout + done.stderr


def test_the_workflows():
    assert findings("actionlint", *ROOT.glob(".github/workflows/*.yml")) == (0, "")


def test_the_shell_scripts():
    files = [
        it for folder in (".ci", "scripts") for it in (ROOT / folder).iterdir() if it.is_file()
    ]
    scripts = [it for it in files if SHELL_SCRIPT.match(it.read_bytes())]
    assert ROOT / "scripts/setup" in scripts
    assert findings("shellcheck", "--external-sources", *scripts) == (0, "")
