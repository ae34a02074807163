# shellcheck shell=bash
# Sourced by other scripts: put Node.js 24 or newer on the PATH, installing it into .tools if need be.
has_node() { node -e 'process.exit(parseInt(process.versions.node) < 24 ? 1 : 0)' 2>/dev/null; }

has_node || PATH="$PWD/.tools/node/bin:$PATH"
if ! has_node; then
  if ! command -v micromamba >/dev/null; then
    echo "Install Node 24 or newer, or micromamba, and run this again" >&2
    exit 1
  fi
  micromamba create --quiet --yes --prefix "$PWD/.tools/node" \
    --override-channels --channel conda-forge 'nodejs>=24,<25' >&2
  hash -r
fi
