#!/usr/bin/env bash
# Builds both programs from the Action's own source. The job's Go settings are
# meant for its project, so those that choose what is built are set aside.

set -euo pipefail

cd "$GITHUB_ACTION_PATH"
unset GOOS GOARCH
CGO_ENABLED=0 GOFLAGS='' GOWORK=off GOTOOLCHAIN=auto go build -trimpath -buildvcs=false -o "$GATEPOST_BIN/" ./cmd/...
