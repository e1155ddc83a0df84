name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The README's commands for a machine without make, on the oldest and newest Python of each system.
  main-suite:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.14"]
        include:
          - { system: macos-15-intel, python: "3.13" }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false # the samples' ids are hashes of their bytes
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: python -m rolefit.machine
      - run: python -m pip install --only-binary=":all:" --requirement requirements.txt
      - run: python demo_runner.py
      - run: python -m pytest --numprocesses auto
      - run: python -m pytest -m install -k download_to_the_app

  lint-and-install:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: make lint test-install
