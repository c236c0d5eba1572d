# Copy to .github/workflows/audit.yml, in a repository with a jhound.toml.
# Set the repository variable JHOUND_GIT to the address that jhound is installed from.
name: audit
on:
  schedule:
    # Twice a week, since GitHub drops a cache that is unused for seven days.
    - cron: "0 6 * * 1,4"
  workflow_dispatch:
concurrency: audit
permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "$JHOUND_GIT" jhound
        env:
          JHOUND_GIT: ${{ vars.JHOUND_GIT }}
      # A cache cannot be changed, so each run saves a new one and restores the latest.
      - uses: actions/cache/restore@v4
        with:
          path: jhound.db
          key: jhound-db-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: jhound-db-
      - run: jhound audit --format markdown --fail-on new >> "$GITHUB_STEP_SUMMARY"
      # Saved after a failure too, or the same error would be new every time.
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: jhound.db
          key: jhound-db-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report
