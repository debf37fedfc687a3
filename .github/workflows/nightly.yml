# One campaign that goes on from night to night. See docs/continuous.md.
name: Nightly campaign

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      time:
        description: How long to fuzz
        default: 2h

permissions:
  contents: read

# Two runs at once would each resume the same night, and one would be lost.
concurrency: nightly-campaign

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 350
    steps:
      - uses: actions/checkout@v4

      - name: Build
        run: ./run doctor

      # A cache cannot be written twice, so each run saves its own, and the next
      # takes the latest.
      - name: Restore the campaign and its corpus
        id: restore
        uses: actions/cache/restore@v4
        with:
          path: campaign
          key: campaign-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: campaign-

      - name: Replay and fuzz
        timeout-minutes: 300
        env:
          SHAPEFUZZ: build/bin/shapefuzz
          TIME: ${{ inputs.time || '2h' }}
        run: .github/nightly campaign reports corpus -- --time "$TIME" -j "$(nproc)" --known-bugs known-bugs.json

      - name: Keep the campaign and its corpus
        if: always() && steps.restore.outcome == 'success'
        uses: actions/cache/save@v4
        with:
          path: campaign
          key: ${{ steps.restore.outputs.cache-primary-key }}

      - name: Publish JUnit, HTML and the findings
        if: always() && steps.restore.outcome == 'success'
        uses: actions/upload-artifact@v4
        with:
          name: reports-${{ github.run_attempt }}
          path: |
            reports
            campaign/findings
