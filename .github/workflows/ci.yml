name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # Debian, because Ubuntu's chromium is a snap.
    container: python:3.11-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: bash .ci/run

  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, macos-15-intel]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      # On the Intel Mac there is no torch, and this goes on with rules.
      - run: make demo
      - run: echo "$PWD/.venv/bin" >> "$GITHUB_PATH"
        if: runner.os != 'Windows'
      - run: cygpath -w "$PWD/.venv/Scripts" >> "$GITHUB_PATH"
        if: runner.os == 'Windows'
      - run: nordlicht drill
      - run: python -m pip install --constraint constraints.txt pytest
      - run: >-
          python -m pytest tests/requirements tests/test_commands.py
          tests/service/test_starting.py tests/service/test_queue.py
