name: setup-go
description: Stands in for actions/setup-go, which must not run where Go is installed.
runs:
  using: composite
  steps:
    - shell: bash
      run: exit 1
