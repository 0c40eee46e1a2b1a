version: 2
project_name: gatepost

builds:
  - &build
    id: gatepost
    main: ./cmd/gatepost
    binary: gatepost
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    mod_timestamp: "{{ .CommitTimestamp }}"
    ldflags:
      - -s -w
      - -X github.com/gatepost/gatepost/internal/base/version.Version={{ .Version }}
      - -X github.com/gatepost/gatepost/internal/base/version.Repository={{ envOrDefault "GITHUB_REPOSITORY" "" }}
  - <<: *build
    id: gatepost-hugo
    main: ./cmd/gatepost-hugo
    binary: gatepost-hugo

# The Action finds an archive and its checksum by these names.
archives:
  - name_template: "{{ .ProjectName }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]

nfpms:
  - formats: [deb, rpm]
    description: Checks what AI agents do and write in a repository
    maintainer: The gatepost authors
    license: Apache-2.0
    section: devel
    recommends: [git]
    contents:
      - {src: LICENSE, dst: /usr/share/doc/gatepost/copyright}

# go run ./packaging makes the npm packages and the Homebrew formula from what this leaves in dist.
checksum:
  name_template: checksums.txt

release:
  prerelease: auto
