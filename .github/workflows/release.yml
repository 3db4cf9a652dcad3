name: release

on:
  push:
    tags: ["v*.*.*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # On Linux this builds in a manylinux image, so the binary runs on any glibc from 2.28 on.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --out dist
      - name: Pack the wheel's binary, with a checksum
        shell: bash
        env:
          ARCHIVE: docmend-${{ matrix.target }}.tar.gz
        run: |
          python -m zipfile -e dist/*.whl wheel
          chmod +x wheel/*.data/scripts/*
          mkdir -p assets
          cp dist/*.whl assets/
          (cd wheel/*.data/scripts && tar czf "../../../assets/$ARCHIVE" docmend*)
          cd assets
          { sha256sum "$ARCHIVE" || shasum -a 256 "$ARCHIVE"; } > "$ARCHIVE.sha256"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: assets

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
