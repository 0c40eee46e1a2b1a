#!/usr/bin/env bash
# Turns the Action's inputs into a call of gatepost ci.

# shellcheck source=.github/scripts/lib.sh
source "$GITHUB_ACTION_PATH/.github/scripts/lib.sh"

links_digest() { { cat "$work"/cache/links/* 2>/dev/null || true; } | digest; }

args=(--directory="${GATEPOST_DIRECTORY:-.}" --format=github --cache-dir="$work/cache" --reports="$(mktemp -d "$work/reports.XXXXXX")")
[[ -z $GATEPOST_BASE ]] || args+=(--base="$GATEPOST_BASE")
while read -r check; do
	[[ -z $check ]] || args+=(--only="$check")
done < <(tr ',' '\n' <<<"$GATEPOST_ONLY")
if enabled offline "$GATEPOST_OFFLINE"; then args+=(--offline); fi
if enabled strict "$GATEPOST_STRICT"; then args+=(--strict); fi
if enabled comment "$GATEPOST_COMMENT"; then args+=(--comment); fi

[[ -z $GATEPOST_HUGO_BIN ]] || PATH=$GATEPOST_HUGO_BIN:$PATH

restored=$(links_digest)
status=0
"$GATEPOST_BIN/gatepost" ci "${args[@]}" || status=$?
[[ $(links_digest) == "$restored" ]] || output links-digest "$(links_digest)"
exit "$status"
