# Tests on each desktop system, builds every library, and joins them into one zip.
# A tag such as v1.2.3 also makes a draft release of that zip; see docs/platforms.md.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  # On Debian, whose packages bring the export template and software rendering.
  test-linux:
    runs-on: ubuntu-latest
    container: rust:1-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - uses: Swatinem/rust-cache@v2
      # These machines have a desktop, but no graphics card.
      - run: cargo xtask test --no-pixels

  # The libraries that need an SDK. The next job builds all others.
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: windows-arm64, os: windows-latest }
          - { platform: android, os: ubuntu-latest }
    name: build (${{ matrix.platform }})
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.platform }}

      - if: matrix.platform == 'windows-arm64'
        run: |
          rustup target add aarch64-pc-windows-msvc
          cargo xtask build --target aarch64-pc-windows-msvc

      - if: matrix.platform == 'android'
        env:
          # Android 15 and later may have 16 KB pages.
          RUSTFLAGS: -Clink-arg=-Wl,-z,max-page-size=16384
        run: |
          tools="$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin"
          export AR="$tools/llvm-ar"
          for target in aarch64-linux-android x86_64-linux-android; do
            name=${target//-/_}
            # The same compiler builds SQLite and links.
            export "CC_$name=$tools/${target}24-clang"
            export "CARGO_TARGET_${name^^}_LINKER=$tools/${target}24-clang"
            rustup target add "$target"
            cargo xtask build --target "$target"
          done

      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.platform }}
          path: addons/voxel_arena/bin
          if-no-files-found: error

  package:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - uses: actions/download-artifact@v4
        with:
          pattern: library-*
          merge-multiple: true
          path: addons/voxel_arena/bin
      - uses: mamba-org/setup-micromamba@v2
      - run: cargo xtask package --all
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: target/package/*.zip
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [test-linux, test, package]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: package
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          zip="voxel_arena-${GITHUB_REF_NAME#v}.zip"
          if [[ ! -f $zip ]]; then
            echo "::error::The tag $GITHUB_REF_NAME does not match the version in Cargo.toml"
            exit 1
          fi
          gh release create "$GITHUB_REF_NAME" "$zip" --draft --verify-tag --generate-notes
