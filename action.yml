name: Set up sysm
description: Puts a release of sysm on the PATH, and keeps its cache from run to run.
inputs:
  version:
    description: The tag of a release. By default it is the ref that this action is used at, which must then be one.
    default: ""
  cache-dir:
    description: The folder of sysm's cache, which is `.sysm-cache` beside the compilation database. Empty for none.
    default: build/.sysm-cache
runs:
  using: composite
  steps:
    - id: install
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        REPOSITORY: ${{ github.action_repository || github.repository }}
        TAG: ${{ inputs.version || github.action_ref }}
      run: |
        "$GITHUB_ACTION_PATH/scripts/install-release.sh" "$REPOSITORY" "$TAG" "$RUNNER_TEMP/sysm"
        echo "$RUNNER_TEMP/sysm/bin" >>"$GITHUB_PATH"
        echo "tag=$TAG" >>"$GITHUB_OUTPUT"
    - if: inputs.cache-dir != ''
      uses: actions/cache@v4
      with:
        path: ${{ inputs.cache-dir }}
        key: sysm-${{ steps.install.outputs.tag }}-${{ github.job }}-${{ github.sha }}
        restore-keys: sysm-${{ steps.install.outputs.tag }}-
