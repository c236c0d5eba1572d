name: CI

on:
  push:
    branches: [main]
  pull_request:
  # A release runs these checks first.
  workflow_call:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    # Debian, since Ubuntu packages Chromium only as a snap.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v7
      - uses: Swatinem/rust-cache@v2
      - run: bash .ci/run
