name: judge
description: Grade one submission or a whole class, with a step summary and annotations.
inputs:
  command:
    description: "`test` for one submission, `grade` for a class, `merge` for shards, or `pull` to bring a class from the LMS."
    default: test
  path:
    description: The submission or the class.
    default: .
  config:
    description: A judge.toml, its folder, or a problem package. The default is the nearest judge.toml.
    default: ""
  fail-under:
    description: Fail below this percentage. The default is 100 for `test`, and no gate for `grade`.
    default: ""
  out:
    description: Where the reports go.
    default: results
  arguments:
    description: More arguments, one to a line.
    default: ""
  sha256:
    description: The checksum that the released tarball has to have. The default is the one in the release's SHA256SUMS.
    default: ""
runs:
  using: composite
  steps:
    # Inputs travel as variables, so that none is ever read as shell code.
    - id: download
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action-install" download'
      env:
        JUDGE_REPOSITORY: ${{ github.action_repository }}
        JUDGE_REF: ${{ github.action_ref }}
        JUDGE_SHA256: ${{ inputs.sha256 }}
    - id: cache
      if: steps.download.outputs.key != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/judge
        key: ${{ steps.download.outputs.key }}
    - if: steps.download.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action-install" build'
    # Saved before grading, since a job that fails would save nothing at its end.
    - if: steps.download.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/judge
        key: ${{ steps.download.outputs.key }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
      env:
        JUDGE_COMMAND: ${{ inputs.command }}
        JUDGE_PATH: ${{ inputs.path }}
        JUDGE_CONFIG: ${{ inputs.config }}
        JUDGE_FAIL_UNDER: ${{ inputs.fail-under }}
        JUDGE_OUT: ${{ inputs.out }}
        JUDGE_ARGUMENTS: ${{ inputs.arguments }}
