# A tag such as v0.1.0 gives a draft release with an archive and a wheel for each system. Nothing goes to a registry.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: pipx install maturin==1.17.3
      - run: scripts/release dist
      - name: Try the archive
        run: |
          mkdir "$RUNNER_TEMP/trial"
          tar -xzf dist/*.tar.gz -C "$RUNNER_TEMP/trial" --strip-components=1
          cd "$RUNNER_TEMP/trial"
          test "$(./bash-diet --version)" = "bash-diet ${GITHUB_REF_NAME#v}"
          if [[ $RUNNER_OS == Linux ]]; then file bash-diet | grep -E 'static(ally|-pie) linked'; fi
          HOME=$PWD ./bash-diet install
          HOME=$PWD ./bash-diet doctor
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum -- *.tar.gz *.whl >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
