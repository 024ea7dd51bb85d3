# .github/workflows/grade.yml in a private staff repository that holds the assignment and submissions/.
name: Grade
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        part: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER/judge@main
        with:
          command: grade
          path: submissions
          arguments: --shard=${{ matrix.part }}/4
      # Also after exit code 3, so that ungraded work reaches the merged report.
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.part }}
          path: results
  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: shards
      - uses: OWNER/judge@main
        with:
          command: merge
          path: shards/shard-4
          arguments: |
            shards/shard-1
            shards/shard-2
            shards/shard-3
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: results
          path: results
