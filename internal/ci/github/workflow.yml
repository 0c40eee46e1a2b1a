name: gatepost

on:
  pull_request:
  pull_request_review: # An approval runs the check again.
    types: [submitted, dismissed]
  merge_group:
  schedule: # The whole site, with its external links.
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read
  pull-requests: read

jobs:
  gatepost:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          submodules: true
      - uses: OWNER/gatepost@REF
