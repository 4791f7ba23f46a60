name: Set up sysm
description: Puts a release of sysm on the PATH, and keeps its cache from run to run.
inputs:
  version:
    description: The tag of a release. By default it is the ref that this action is used at, which must then be one.
    default: ""
  cache-dir:
    description: The folder of sysm's cache, which later steps get as SYSM_CACHE_DIR. Keep it outside the checkout. Empty for none.
    default: ${{ runner.temp }}/sysm-cache
runs:
  using: composite
  steps:
    - id: install
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        REPOSITORY: ${{ github.action_repository || github.repository }}
        CACHE_DIR: ${{ inputs.cache-dir }}
        TAG: ${{ inputs.version || github.action_ref }}
      run: |
        "$GITHUB_ACTION_PATH/scripts/install-release.sh" "$REPOSITORY" "$TAG" "$RUNNER_TEMP/sysm"
        echo "$RUNNER_TEMP/sysm/bin" >>"$GITHUB_PATH"
        if [ -n "$CACHE_DIR" ]; then echo "SYSM_CACHE_DIR=$(realpath -m "$CACHE_DIR")" >>"$GITHUB_ENV"; fi
        echo "tag=$TAG" >>"$GITHUB_OUTPUT"
    - if: inputs.cache-dir != ''
      uses: actions/cache@v4
      with:
        path: ${{ inputs.cache-dir }}
        key: sysm-${{ steps.install.outputs.tag }}-${{ github.job }}-${{ github.sha }}
        restore-keys: sysm-${{ steps.install.outputs.tag }}-
