name: Counterparts

on:
  schedule:
    - cron: "29 2 * * 0"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    # The suite needs Debian's packages, and the privilege to make network and mount namespaces.
    container:
      image: debian:12
      options: --init --privileged --shm-size 1g
    steps:
      - name: Install what the image lacks
        run: |
          apt-get update -qq
          apt-get install -qq --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          cache-dependency-glob: pyproject.toml
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: scripts/test-counterparts
