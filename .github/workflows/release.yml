name: Release

on:
  release:
    types: [published]

permissions: {}

jobs:
  zip:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      TAG: ${{ github.event.release.tag_name }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the manifest's version
        run: test "${TAG#v}" = "$(jq -r .version custom_components/mcp_steward/manifest.json)"
      - name: Zip the integration, with its files at the root
        run: scripts/release-zip mcp_steward.zip
      - name: Attach the zip to the release
        run: gh release upload "$TAG" mcp_steward.zip --clobber
        env:
          GH_TOKEN: ${{ github.token }}
