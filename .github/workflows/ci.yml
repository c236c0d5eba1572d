name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # Debian, since Ubuntu packages Chromium only as a snap.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run
