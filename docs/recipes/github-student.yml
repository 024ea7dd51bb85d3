# .github/workflows/test.yml in a student's repository, beside the files from `judge export student`.
name: Test
on: [push]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER/judge@main
        with:
          fail-under: 80
