name: test

on:
  pull_request:
  merge_group:
  push:
    branches: [main]
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        target: [test, e2e, test-action]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version-file: go.mod
      - name: Install micromamba, with which make installs the other tools
        run: |
          "$CONDA/bin/conda" create --yes --quiet --override-channels -c conda-forge -p "$RUNNER_TEMP/mamba" micromamba
          echo "$RUNNER_TEMP/mamba/bin" >> "$GITHUB_PATH"
      - name: Allow the network namespaces that keep the tests offline
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make "$TARGET"
        env:
          TARGET: ${{ matrix.target }}

  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version-file: go.mod
      - run: brew install micromamba
      # Some tests need Linux. The jobs above run them, so here they may be skipped.
      - run: CI='' make test-go

  windows:
    runs-on: windows-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version-file: go.mod
      - name: Install the Hugo that the tests compare the embedded one with
        run: go install "$(go list -m -f '{{.Path}}@{{.Version}}' github.com/gohugoio/hugo)"
        shell: bash
      # Some tests need a POSIX system, OpenTofu or conftest. The other jobs run them, so here they may be skipped.
      - run: CI='' go run ./internal/testutil/gotest -timeout 45m ./...
        shell: bash
