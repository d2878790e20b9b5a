name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheel:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: .ci/run
      - name: The tag is the version
        if: github.ref_type == 'tag'
        run: test "$(.venv/bin/hitherto --version)" = "hitherto ${GITHUB_REF_NAME#v}"
      - run: .venv/bin/python -m hatchling build --target wheel
      - run: .venv/bin/python packaging/build_extension.py
      - uses: actions/upload-artifact@v6
        with:
          name: wheel
          path: dist/hitherto-*
          if-no-files-found: error

  app:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          # The app runs where the C library is no older than the one that it was built with.
          - system: ubuntu-22.04
            programs: dist/hitherto
          - system: macos-15
            programs: dist/Hitherto.app/Contents/MacOS
          - system: windows-2025
            programs: dist/hitherto
            suffix: .exe
    env:
      COMMAND: ${{ matrix.programs }}/hitherto${{ matrix.suffix }}
      WINDOW: ${{ matrix.programs }}/hitherto-window${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install --constraint constraints.txt ".[bundle]"
      - run: python -m hitherto_desktop.qt_libraries
      - run: python packaging/build_app.py
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update -q
          sudo apt-get install -qy xvfb xdotool
          xvfb-run --auto-servernum python packaging/smoke.py "$COMMAND" --window "$WINDOW" --keys
      - if: runner.os != 'Linux'
        run: python packaging/smoke.py "$COMMAND" --window "$WINDOW"
      - uses: actions/upload-artifact@v6
        with:
          name: app-${{ runner.os }}
          path: dist/hitherto-*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [wheel, app]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum hitherto-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes hitherto-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
