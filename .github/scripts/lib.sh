# shellcheck shell=bash
# What the Action's scripts share.

set -euo pipefail

# Forward slashes keep tar and sha256sum from misreading a Windows path.
# shellcheck disable=SC2034 # The scripts that source this file use it.
work=${RUNNER_TEMP//\\//}/gatepost

output() { printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"; }

fail() {
	printf '::error title=gatepost::%s\n' "$1"
	exit 2
}

# digest prints the SHA-256 of its input.
digest() {
	if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# fetch URL FILE downloads a file.
fetch() { curl --fail --silent --location --retry 3 --max-time 120 --output "$2" "$1"; }

# unpack ARCHIVE CHECKSUM FOLDER ends the job if the archive is not the expected one.
unpack() {
	if [[ $(digest <"$1") != "$2" ]]; then
		fail "${1##*/} does not match the checksum of its release, so it was not installed"
	fi
	case $1 in
	*.zip) unzip -q -o "$1" -d "$3" ;;
	*) tar -x -z --no-same-owner -C "$3" -f - <"$1" ;;
	esac || fail "${1##*/} could not be unpacked"
}

# enabled NAME VALUE reads a yes-or-no input. A slip must not pass for "no".
enabled() {
	case $2 in
	true | True | TRUE) return 0 ;;
	false | False | FALSE | '') return 1 ;;
	*) fail "the input $1 must be true or false" ;;
	esac
}
