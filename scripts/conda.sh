# shellcheck shell=bash
# Sourced by other scripts. `from_conda_forge FOLDER PACKAGE...` installs programs into .tools/FOLDER/bin.
from_conda_forge() {
  if ! command -v micromamba >/dev/null; then
    echo "Install micromamba, or ${*:2} yourself, and run this again" >&2
    exit 1
  fi
  micromamba create --quiet --yes --prefix "$PWD/.tools/$1" \
    --override-channels --channel conda-forge "${@:2}" >&2
  hash -r
}
