# shellcheck shell=bash
# Sourced by other scripts: put Node.js 24 or newer on the PATH, installing it into .tools if need be.
source scripts/conda.sh

has_node() { node -e 'process.exit(parseInt(process.versions.node) < 24 ? 1 : 0)' 2>/dev/null; }

has_node || PATH="$PWD/.tools/node/bin:$PATH"
has_node || from_conda_forge node 'nodejs>=24,<25'
