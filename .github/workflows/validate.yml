name: Validate

on:
  push:
    branches: [main]
  pull_request:
  # Both validators change their rules without a change here.
  schedule:
    - cron: "17 4 * * 1"

permissions:
  contents: read

# Both actions are meant to be used from their default branches.
jobs:
  hassfest:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # hassfest would also find the manifest of the demo's simulation.
          sparse-checkout: custom_components
      - uses: home-assistant/actions/hassfest@master

  hacs:
    runs-on: ubuntu-latest
    steps:
      - uses: hacs/action@main
        with:
          category: integration
