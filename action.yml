name: judge
description: Grade one submission or a whole class, with a step summary and annotations.
inputs:
  command:
    description: "`test` for one submission, `grade` for a class, or `merge` for shards."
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
runs:
  using: composite
  steps:
    # Inputs travel as variables, so that none is ever read as shell code.
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
      env:
        JUDGE_COMMAND: ${{ inputs.command }}
        JUDGE_PATH: ${{ inputs.path }}
        JUDGE_CONFIG: ${{ inputs.config }}
        JUDGE_FAIL_UNDER: ${{ inputs.fail-under }}
        JUDGE_OUT: ${{ inputs.out }}
        JUDGE_ARGUMENTS: ${{ inputs.arguments }}
