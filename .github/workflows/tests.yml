name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

# The two versions of Python resolve to different major versions of pandas.
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12"]
    # .ci/run installs Debian's browser and R packages.
    container:
      image: python:${{ matrix.python }}-bookworm
      # The runner's tests kill processes, and something has to reap them.
      options: --init
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: .ci/run
        env:
          PIP_NO_CACHE_DIR: "1"

  install:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.11" }
          - { os: ubuntu-latest, python: "3.12" }
          - { os: ubuntu-latest, python: "3.11", tests: true, lowest: true }
          - { os: macos-15, python: "3.12", tests: true } # ARM
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Take the lowest versions that pyproject.toml allows
        if: matrix.lowest
        run: >-
          pipx run uv pip compile pyproject.toml --python-version 3.11 --resolution lowest-direct
          --extra scvi --extra fastmnn --extra dask --extra pretrained > constraints.txt
      - run: python -m pip install --constraint constraints.txt .
      - name: Use it with no extras, away from the checkout
        working-directory: ${{ runner.temp }}
        run: |
          bench run embedding --dataset pancreas-mouse --method pca --method harmony --results results
          bench site --results results --out board
      - if: matrix.tests
        run: make test PYTHON=python
