#!/bin/sh
# Installs gatepost on the Linux machine of an agent in the cloud, for this project's hooks.
set -eu
command -v gatepost >/dev/null && exit
release=${GATEPOST_RELEASE:-RELEASE}
bin=${GATEPOST_BIN:-/usr/local/bin}
case $release in */OWNER/*)
	echo "Replace OWNER in $0 with the account that hosts gatepost." >&2
	exit 1
	;;
esac
archive=gatepost_linux_$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/').tar.gz
cd "$(mktemp -d)"
for file in "$archive" checksums.txt; do
	curl --fail --silent --show-error --location --remote-name "$release/$file"
done
sha256sum --check --ignore-missing --quiet checksums.txt
as_owner=
[ -w "$bin" ] || as_owner=sudo
$as_owner tar -xzf "$archive" -C "$bin" gatepost gatepost-hugo
