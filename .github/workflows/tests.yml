name: Tests

on: [push, pull_request]

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
        python: ["3.11"]
        include:
          - { system: ubuntu-24.04, python: "3.14" }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Keep the test models
        uses: actions/cache@v4
        with:
          path: |
            ~/.cache/dragoman-tests
            ~/Library/Caches/dragoman-tests
            ~/AppData/Local/dragoman-tests
          key: models-${{ matrix.system }}-${{ hashFiles('models/**/*.py', 'models/**/*.toml') }}
      - name: Install Debian's packages, and make room for PyTorch
        if: runner.os == 'Linux'
        working-directory: packaging
        run: |
          sudo python3 -B -c 'import bootstrap; bootstrap.install_system_packages()'
          sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - name: Test
        if: runner.os != 'Windows'
        run: ./run test
      - name: Test on Windows
        if: runner.os == 'Windows'
        shell: cmd
        env:
          # Otherwise the launcher takes the machine's newest Python.
          PY_PYTHON3: ${{ matrix.python }}
        run: run.cmd test

  pins:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install --upgrade --constraint packaging/pins.txt pip packaging
      - run: python packaging/check_pins.py

  opus-mt:
    strategy:
      fail-fast: false
      matrix:
        pair:
          - Helsinki-NLP/opus-mt-en-de en de
          - Helsinki-NLP/opus-mt-de-en de en
          - Helsinki-NLP/opus-mt-tc-big-en-fr en fr
          - Helsinki-NLP/opus-mt-en-zh en zh
          - Helsinki-NLP/opus-mt-zh-en zh en
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: ./run --version
      - name: Translate with the real weights, and judge the result
        run: .venv/bin/python tests/opus_mt.py ${{ matrix.pair }}
