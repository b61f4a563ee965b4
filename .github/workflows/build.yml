name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    # The oldest system that is supported, so that the archive runs on every later one.
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends git ca-certificates
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: build/release/packages/

  newest-libraries:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    defaults:
      run:
        shell: bash -leo pipefail {0}
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: packaging/conda/environment.yml
      - run: cmake --preset conda && cmake --build build/conda
      - run: ctest --test-dir build/conda --output-on-failure --parallel 4

  macos:
    runs-on: macos-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: packaging/bootstrap package
      - run: packaging/try build/release/packages/*.dmg
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: build/release/packages/
      - run: packaging/bootstrap test

  windows:
    runs-on: windows-latest
    timeout-minutes: 120
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - uses: actions/checkout@v5
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          update: true
      - run: packaging/bootstrap package
      - run: packaging/try build/release/packages/*.zip
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: build/release/packages/
      - run: packaging/bootstrap test
