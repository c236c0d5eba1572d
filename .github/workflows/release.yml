name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, name: linux-x86_64 }
          - { os: ubuntu-22.04-arm, name: linux-aarch64 }
          - { os: macos-latest, name: macos-aarch64 }
          - { os: windows-latest, name: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: cargo install --locked --path . --root build
      - name: Try it, and pack it with its manual
        run: |
          build/bin/jhound profile examples/stations.json
          mkdir -p jhound/completions
          cp -r build/bin/* README.md LICENSE-* docs examples jhound/
          build/bin/jhound man --out jhound/man
          for shell in bash zsh fish powershell; do
            build/bin/jhound completions "$shell" >"jhound/completions/jhound.$shell"
          done
          tar -czf "jhound-${{ matrix.name }}.tar.gz" jhound
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: jhound-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
