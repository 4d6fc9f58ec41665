name: Desktop build

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The Linux build runs on systems as old as the one that it was built on.
        system: [ubuntu-22.04, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Keep the compiled llama.cpp
        uses: actions/cache@v4
        with:
          path: |
            ~/.cache/dragoman-build/llama-*
            ~/Library/Caches/dragoman-build/llama-*
            ~/AppData/Local/dragoman-build/Cache/llama-*
          key: llama-${{ matrix.system }}-${{ hashFiles('packaging/pins.txt', 'packaging/bundling/llama.py') }}
      - name: Install Qt's libraries, an X server and an emulator of old processors
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes libegl1 libgl1 libxkbcommon-x11-0 libxcb-shape0 fonts-dejavu-core xvfb xdotool qemu-user
      - name: Install Inno Setup
        if: runner.os == 'Windows'
        run: choco install innosetup --no-progress --yes
      - name: Build, test and pack
        run: python -I packaging/bootstrap.py bundle
      - uses: actions/upload-artifact@v4
        with:
          name: dragoman-${{ runner.os }}
          path: dist/dragoman-*
          compression-level: 0
          if-no-files-found: error
