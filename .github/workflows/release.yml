# Makes an archive of the program for each platform. A tag such as v0.2.0 also drafts a release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: ubuntu-24.04
          - runner: macos-15
          - runner: windows-2025
            # So that it needs no Visual C++ runtime beside it.
            rustflags: -C target-feature=+crt-static
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update && rustup default stable
      - run: .ci/dist
      - name: The tag is the program's version
        if: github.ref_type == 'tag'
        run: ls "out/romancer-${GITHUB_REF_NAME#v}"-*.zip
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: out/romancer-*.zip
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum romancer-*.zip >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes romancer-*.zip SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
