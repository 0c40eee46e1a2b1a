name: save
description: Stands in for actions/cache/save, with the folder $TEST_CACHE as its store.
inputs:
  path: {description: The folder to keep.}
  key: {description: The entry's name.}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        KEY: ${{ inputs.key }}
      run: cp -R "$FOLDER" "$TEST_CACHE/$KEY"
