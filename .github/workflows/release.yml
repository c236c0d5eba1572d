name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  checks:
    uses: ./.github/workflows/ci.yml

  build:
    needs: checks
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, name: linux-x86_64 }
          - { os: ubuntu-24.04-arm, name: linux-aarch64 }
          - { os: macos-latest, name: macos-aarch64 }
          - { os: windows-latest, name: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          # On Linux this builds in a container with glibc 2.28, so that the binary runs on systems older than the runner.
          manylinux: "2_28"
          args: --release --out wheels
      - name: Install the wheel, try it, and pack its binary with the manual
        env:
          ARCHIVE: jhound-${{ matrix.name }}.tar.gz
        run: |
          python3 -m pip install --no-index --target installed wheels/*.whl
          installed/bin/jhound profile examples/stations.json
          mkdir -p jhound/completions dist
          cp -r installed/bin/* README.md LICENSE-* docs examples jhound/
          installed/bin/jhound man --out jhound/man
          for shell in bash zsh fish powershell; do
            installed/bin/jhound completions "$shell" >"jhound/completions/jhound.$shell"
          done
          tar -czf "dist/$ARCHIVE" jhound
          cp wheels/*.whl dist/
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.tar.gz ./*.whl
        env:
          GH_TOKEN: ${{ github.token }}
