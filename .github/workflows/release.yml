# Builds a wheel and a tarball for each system. A tag such as v1.2.3 also gets a draft release, which
# a person then publishes. Nothing is sent to PyPI.
name: Release
on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install "$(grep '^maturin' .ci/requirements.txt)"
      - run: scripts/release --wheel
      - run: scripts/release
      - name: Grade with the wheel
        run: |
          pip install --no-index target/dist/*.whl
          judge init "$RUNNER_TEMP/trial"
          cd "$RUNNER_TEMP/trial"
          judge verify --isolation none
      - name: See that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$(judge --version)" = "judge ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: |
            target/dist/*.whl
            target/dist/*.tar.gz
          if-no-files-found: error
  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum -- *.whl *.tar.gz >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *.whl *.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
