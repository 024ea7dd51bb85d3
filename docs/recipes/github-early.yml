# .github/workflows/early.yml in a private staff repository that holds the assignment.
name: Early feedback
on:
  schedule:
    - cron: "*/10 * * * *"
  workflow_dispatch:
concurrency: early
permissions:
  contents: read
jobs:
  early:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      # With these, only new work is downloaded and run.
      - uses: actions/cache@v5
        with:
          path: |
            class
            .judge
          key: class-${{ github.run_id }}
          restore-keys: class-
      # Exit code 3 is for single students, and the others still get their feedback.
      - uses: OWNER/judge@main
        continue-on-error: true
        env:
          JUDGE_LMS_TOKEN: ${{ secrets.JUDGE_LMS_TOKEN }}
        with:
          command: pull
          path: class
      - run: judge grade class || [ $? -eq 3 ]
      - run: judge push --early --yes || [ $? -eq 3 ]
        env:
          JUDGE_LMS_TOKEN: ${{ secrets.JUDGE_LMS_TOKEN }}
