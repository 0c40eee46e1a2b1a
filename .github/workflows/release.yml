name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  release:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write
      id-token: write
      attestations: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version-file: go.mod
          cache: false # What is released is built from the sources alone.
      - uses: goreleaser/goreleaser-action@f06c13b6b1a9625abc9e6e439d9c05a8f2190e94 # v7.2.3
        with:
          version: "~> v2"
          args: release --clean --timeout 55m
        env:
          GITHUB_TOKEN: ${{ github.token }}
          GORELEASER_CURRENT_TAG: ${{ github.ref_name }}
      - name: Make the npm packages and the Homebrew formula
        run: |
          go run ./packaging dist
          npm pack --pack-destination dist ./dist/npm/*
      - uses: actions/attest-build-provenance@977bb373ede98d70efdf65b84cb5f73e068dcc2a # v3
        with:
          subject-path: dist/*.tar.gz, dist/*.zip, dist/*.deb, dist/*.rpm, dist/*.tgz, dist/gatepost.rb
      - name: Add them to the release
        run: gh release upload "$GITHUB_REF_NAME" dist/*.tgz dist/gatepost.rb
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Publish to npm, the platforms first
        if: ${{ vars.PUBLISH_TO_NPM == 'true' && !contains(github.ref_name, '-') }}
        run: |
          for package in ./dist/npm/gatepost-* ./dist/npm/gatepost; do
            npx --yes npm@11 publish --provenance "$package"
          done
      - name: Move the major version's tag, which workflows follow
        if: ${{ !contains(github.ref_name, '-') }}
        run: git push --force origin "HEAD:refs/tags/${GITHUB_REF_NAME%%.*}"
