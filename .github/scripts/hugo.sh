#!/usr/bin/env bash
# Installs the extended edition of the Hugo that the site pins, and sets the output
# bin to its folder. Without it, gatepost says that it judged with another version.

# shellcheck source=.github/scripts/lib.sh
source "$GITHUB_ACTION_PATH/.github/scripts/lib.sh"

# A broken configuration is for the next step to report.
version=$("$GATEPOST_BIN/gatepost" --directory="${GATEPOST_DIRECTORY:-.}" pinned-hugo 2>/dev/null) || exit 0
[[ $version =~ ^[0-9]+\.[0-9]+(\.[0-9]+)?$ ]] || exit 0
dir=$work/hugo-$version

give_up() {
	printf '::warning title=gatepost::Hugo %s, which the site pins, was not installed: %s\n' "$version" "$1"
	exit 0
}

# Releases have named the systems in several ways.
case $RUNNER_OS-$RUNNER_ARCH in
Linux-X64) systems='linux-(amd64|64bit)' ;;
Linux-ARM64) systems='linux-arm64' ;;
macOS-X64) systems='(darwin|macos)-(universal|64bit)' ;;
macOS-ARM64) systems='(darwin|macos)-(universal|arm64)' ;;
Windows-X64) systems='windows-(amd64|64bit)' ;;
*) give_up "there is none for this runner" ;;
esac

mkdir -p "$dir/bin"
archive=''
for list in "hugo_${version}_checksums.txt" "hugo_extended_${version}_checksums.txt"; do
	fetch "$GATEPOST_HUGO_RELEASES/v$version/$list" "$dir/$list" || continue
	read -r expected archive < <(grep -i -E " hugo_extended_${version}_$systems\.(tar\.gz|zip)$" "$dir/$list") && break
done
[[ -n $archive ]] || give_up "no archive for this runner was found"
fetch "$GATEPOST_HUGO_RELEASES/v$version/$archive" "$dir/$archive" || give_up "the download failed"
unpack "$dir/$archive" "$expected" "$dir/bin"
# PATH takes no drive letter.
output bin "$(cd "$dir/bin" && pwd)"
echo "Installed Hugo $version and verified its checksum."
