name: gatepost
description: Put a change through the gates and checks that gatepost applies to an agent's work.
branding:
  icon: shield
  color: green

inputs:
  working-directory:
    description: The project's folder within the repository.
    default: .
  only:
    description: Run only these checks, separated by commas. The gate always runs.
    default: ""
  base:
    description: The branch or commit to compare with. The default is the one that the event names.
    default: ""
  offline:
    description: Skip the checks that need the network.
    default: "false"
  strict:
    description: Fail if something could not be verified.
    default: "false"
  comment:
    description: "Keep the summary in one comment on the pull request. Needs `pull-requests: write`."
    default: "false"
  token:
    description: The token with which reviews are read and the comment is written.
    default: ${{ github.token }}
  from-source:
    description: Build gatepost from the Action's source, even if its ref has a release.
    default: "false"
  hugo-releases:
    description: Where the Hugo that the site pins is downloaded from. Leave it empty to install none.
    default: https://github.com/gohugoio/hugo/releases/download

outputs:
  status:
    description: verified, failed, errored, incomplete or skipped.
    value: ${{ steps.ci.outputs.status }}
  errors:
    description: The number of errors.
    value: ${{ steps.ci.outputs.errors }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.ci.outputs.warnings }}
  needs-approval:
    description: true if the change is waiting for an approval.
    value: ${{ steps.ci.outputs.needs-approval }}
  json:
    description: The path of the JSON report.
    value: ${{ steps.ci.outputs.json }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.ci.outputs.sarif }}
  junit:
    description: The path of the JUnit report.
    value: ${{ steps.ci.outputs.junit }}

runs:
  using: composite
  steps:
    - name: Download the release
      id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/scripts/install.sh"
      env:
        GATEPOST_ACTION_REPOSITORY: ${{ github.action_repository }}
        GATEPOST_ACTION_REF: ${{ github.action_ref }}
        GATEPOST_DIRECTORY: ${{ inputs.working-directory }}
        GATEPOST_FROM_SOURCE: ${{ inputs.from-source }}

    - name: Restore an earlier build
      id: built
      if: steps.install.outputs.build-key != ''
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.bin }}
        key: ${{ steps.install.outputs.build-key }}

    - name: Set up Go, if the runner has none
      if: steps.install.outputs.needs-go == 'true' && steps.built.outputs.cache-hit != 'true'
      uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version: stable
        cache: false

    - name: Build from source
      if: steps.install.outputs.build-key != '' && steps.built.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/scripts/build.sh"
      env:
        GATEPOST_BIN: ${{ steps.install.outputs.bin }}

    # Saved now, because the change's own programs may run before the job ends.
    - name: Save the build
      if: steps.install.outputs.build-key != '' && steps.built.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.bin }}
        key: ${{ steps.install.outputs.build-key }}

    - name: Install the Hugo that the site pins
      id: hugo
      if: inputs.hugo-releases != ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/scripts/hugo.sh"
      env:
        GATEPOST_BIN: ${{ steps.install.outputs.bin }}
        GATEPOST_DIRECTORY: ${{ inputs.working-directory }}
        GATEPOST_HUGO_RELEASES: ${{ inputs.hugo-releases }}

    - name: Restore the link cache
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.links }}
        key: ${{ steps.install.outputs.links-key }}
        restore-keys: ${{ steps.install.outputs.links-key }}

    - name: Gate and check
      id: ci
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/scripts/run.sh"
      env:
        GATEPOST_BIN: ${{ steps.install.outputs.bin }}
        GATEPOST_DIRECTORY: ${{ inputs.working-directory }}
        GATEPOST_HUGO_BIN: ${{ steps.hugo.outputs.bin }}
        GATEPOST_ONLY: ${{ inputs.only }}
        GATEPOST_BASE: ${{ inputs.base }}
        GATEPOST_OFFLINE: ${{ inputs.offline }}
        GATEPOST_STRICT: ${{ inputs.strict }}
        GATEPOST_COMMENT: ${{ inputs.comment }}
        GATEPOST_GITHUB_TOKEN: ${{ inputs.token }}

    - name: Save the link cache
      if: ${{ !cancelled() && steps.ci.outputs.links-digest != '' }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.links }}
        key: ${{ steps.install.outputs.links-key }}-${{ steps.ci.outputs.links-digest }}
