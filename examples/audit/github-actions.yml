# Copy this file to .github/workflows/audit.yml, in a repository that has a jhound.toml.
# Set the repository variable JHOUND_PACKAGE to the address of a jhound wheel, or to git+ and the address of jhound's repository.
#
# The database is kept among the files of a draft release called jhound-history. They do not expire as a cache does,
# and a draft is shown only to those who may write to the repository. Leave it a draft.
name: audit
on:
  schedule:
    - cron: "0 6 * * 1"
  workflow_dispatch:
concurrency: audit
permissions:
  contents: write

jobs:
  audit:
    runs-on: ubuntu-latest
    env:
      HISTORY: jhound-history
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: pipx install "$JHOUND_PACKAGE"
        env:
          JHOUND_PACKAGE: ${{ vars.JHOUND_PACKAGE }}

      # If GitHub does not answer, this step fails, so an outage is never taken for a first run.
      - name: Fetch the latest database
        id: fetch
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          releases=$(gh release list --limit 1000 --json tagName --jq '.[].tagName')
          grep -qx "$HISTORY" <<<"$releases" || gh release create "$HISTORY" --draft --title "$HISTORY" --notes "The database of the audit."
          latest=$(gh release view "$HISTORY" --json assets --jq '[.assets[] | select(.state == "uploaded") | .name] | max // empty')
          if [ -n "$latest" ]; then
            gh release download "$HISTORY" --pattern "$latest" --output - | tar -xz
          fi

      - run: jhound audit --format markdown --fail-on new >> "$GITHUB_STEP_SUMMARY"

      # This runs after a failed audit too, or the same error would be new every time.
      # An old copy is deleted only after the new one has arrived, and the latest four stay.
      - name: Store the database
        if: always() && steps.fetch.outcome == 'success'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          copy="jhound-$(date -u +%Y%m%dT%H%M%S).tar.gz"
          tar -czf "$copy" jhound.db*
          gh release upload "$HISTORY" "$copy"
          gh release view "$HISTORY" --json assets --jq '[.assets[].name] | sort | .[:-4][]' |
            xargs -r -n 1 gh release delete-asset "$HISTORY" --yes

      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: report
          path: report

      # GitHub turns off the schedule of a public repository after 60 days without activity.
      - name: Keep the schedule alive
        if: always()
        run: |
          if [ -z "$(git log -1 --since='40 days ago' --format=%H)" ]; then
            git -c user.name='jhound audit' -c user.email=jhound@example.invalid commit --allow-empty -m "Keep the audit's schedule alive"
            git push
          fi
