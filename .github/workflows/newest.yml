name: Newest Home Assistant

on:
  # Home Assistant publishes a beta a week before each monthly release.
  schedule:
    - cron: "43 3 * * 1,4"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    name: ${{ matrix.channel }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { channel: release, prerelease: disallow }
          # This is the newest release again while no later beta is out.
          - { channel: beta, prerelease: allow }
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          cache-dependency-glob: pyproject.toml
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Find the version
        env:
          PRERELEASE: ${{ matrix.prerelease }}
        # With a real Python version, uv would pass over a Home Assistant that needs a later one.
        run: |
          pin=$(uv pip compile - --quiet --no-deps --no-header --no-annotate \
            --python-version 3.99 --prerelease "$PRERELEASE" <<<homeassistant)
          echo "HA_VERSION=${pin#homeassistant==}" | tee --append "$GITHUB_ENV"
      - run: scripts/setup --panel
      - run: scripts/test
