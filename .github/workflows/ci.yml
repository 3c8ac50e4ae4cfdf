name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    # The real clients need `unshare` and Debian's Chromium.
    runs-on: ubuntu-latest
    container:
      image: python:3.11-bookworm
      options: --privileged
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: .ci/run

  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install --upgrade pip
      - run: python -m pip install --group test --editable .
      - run: python -m pytest -q -n auto --dist worksteal
        env:
          # For the tests' own reads and writes. The processes that they start do not get it.
          PYTHONUTF8: "1"
