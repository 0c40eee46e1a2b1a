name: restore
description: Stands in for actions/cache/restore, with the folder $TEST_CACHE as its store.
inputs:
  path: {description: The folder to fill.}
  key: {description: The entry to look for.}
  restore-keys: {description: The start of an entry's key.}
outputs:
  cache-hit:
    description: Whether the very key was found.
    value: ${{ steps.restore.outputs.cache-hit }}
runs:
  using: composite
  steps:
    - id: restore
      shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        KEY: ${{ inputs.key }}
        PREFIX: ${{ inputs.restore-keys }}
      run: |
        for entry in "$TEST_CACHE/$KEY" "$TEST_CACHE/${PREFIX:-$KEY}"*; do
          if [[ -d $entry ]]; then mkdir -p "$FOLDER" && cp -R "$entry/." "$FOLDER" && break; fi
        done
        if [[ -d $TEST_CACHE/$KEY ]]; then echo cache-hit=true >>"$GITHUB_OUTPUT"; fi
