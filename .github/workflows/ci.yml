name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  # Lints change from one Rust to the next, so a new one must not fail an old commit.
  PINNED_RUST: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  everything:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$PINNED_RUST" --component clippy,rustfmt && rustup default "$PINNED_RUST"
      - run: .ci/run
      - uses: actions/upload-artifact@v7
        with:
          name: portable
          path: |
            target/dist/RoshamboBridge
            target/dist/roshambo.html
          if-no-files-found: error

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo test --locked

  oldest-rust:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal
          cargo "+$version" check --locked

  archive:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [everything, test, oldest-rust]
    strategy:
      matrix:
        include:
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$PINNED_RUST" --profile minimal --target "$TARGET" && rustup default "$PINNED_RUST"
      # The parser of Steam's list of libraries has a little assembly code.
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - uses: actions/download-artifact@v8
        with:
          name: portable
          path: target/dist
      - run: scripts/dist archive
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/dist/roshambo-*
          if-no-files-found: error

  release:
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          path: target/dist
          merge-multiple: true
      - run: scripts/dist checksums
      - run: gh release create "$GITHUB_REF_NAME" target/dist/roshambo* target/dist/SHA256SUMS --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  # To publish the one file, let GitHub Actions deploy Pages from tags, and set the variable PUBLISH_PAGES to true.
  pages:
    if: vars.PUBLISH_PAGES == 'true'
    needs: release
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: portable
      - run: mkdir _site && cp roshambo.html _site/index.html
      - uses: actions/upload-pages-artifact@v5
      - id: deploy
        uses: actions/deploy-pages@v5
