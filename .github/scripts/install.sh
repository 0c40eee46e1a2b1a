#!/usr/bin/env bash
# Installs the release that belongs to the Action's ref. If there is none, it
# sets the output build-key, which asks the next steps for a build from source.

# shellcheck source=.github/scripts/lib.sh
source "$GITHUB_ACTION_PATH/.github/scripts/lib.sh"

repository=$GITHUB_SERVER_URL/$GATEPOST_ACTION_REPOSITORY
bin=$work/bin

archive_name() {
	local arch
	case $RUNNER_ARCH in
	X64) arch=amd64 ;;
	ARM64) arch=arm64 ;;
	*) return 1 ;;
	esac
	case $RUNNER_OS in
	Linux) echo "gatepost_linux_$arch.tar.gz" ;;
	macOS) echo "gatepost_darwin_$arch.tar.gz" ;;
	Windows) echo "gatepost_windows_$arch.zip" ;;
	*) return 1 ;;
	esac
}

# release_tag prints the version tag on the commit that a ref such as v1 or a
# commit id stands for, or else the ref itself.
release_tag() {
	local tag=''
	if [[ $1 != v*.*.* ]]; then
		tag=$(GIT_TERMINAL_PROMPT=0 git -C "$work" ls-remote --tags "$repository" 2>/dev/null | awk -v ref="$1" '
			{ name = $2; sub("^refs/tags/", "", name); sub(/\^\{\}$/, "", name); commit[name] = $1 }
			END {
				wanted = (ref in commit) ? commit[ref] : ref
				for (name in commit) if (commit[name] == wanted && name ~ /^v[0-9]+\.[0-9]+\.[0-9]+/) print name
			}' | sort | head -n 1)
	fi
	echo "${tag:-$1}"
}

# download fails if there is no release, and ends the job if there is a damaged one.
download() {
	local archive tag file expected
	archive=$(archive_name) || return 1
	tag=$(release_tag "$GATEPOST_ACTION_REF")
	for file in checksums.txt "$archive"; do
		fetch "$repository/releases/download/$tag/$file" "$work/$file" || return 1
	done
	expected=$(awk -v name="$archive" '$2 == name { print $1 }' "$work/checksums.txt")
	unpack "$work/$archive" "$expected" "$bin"
	echo "Installed gatepost $tag and verified its checksum."
}

source_digest() {
	cd "$GITHUB_ACTION_PATH"
	find go.mod go.sum app checks cmd internal rego -type f -print0 | LC_ALL=C sort -z | xargs -0 cat | digest
}

mkdir -p "$bin"
output bin "$bin"
# In a container job, the runner.temp of a workflow is a path on the host.
output links "$work/cache/links"
output links-key "gatepost-links-$(digest <<<"$GATEPOST_DIRECTORY")"

if ! enabled from-source "$GATEPOST_FROM_SOURCE" && [[ -n $GATEPOST_ACTION_REPOSITORY && -n $GATEPOST_ACTION_REF ]]; then
	download && exit
	echo "No release could be downloaded for this ref and runner, so gatepost is built from source."
fi
sources=$(source_digest)
output build-key "gatepost-build-$RUNNER_OS-$RUNNER_ARCH-$sources"
command -v go >/dev/null || output needs-go true
