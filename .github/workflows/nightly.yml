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

env:
  # To test a compiler of your own, name it in both.
  REPLAY_FLAGS: corpus
  FUZZ_FLAGS: --target gpu
  TIME: ${{ inputs.time || '2h' }}

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 350
    steps:
      - uses: actions/checkout@v4

      - name: Build shapefuzz
        id: build
        run: |
          ./run doctor
          echo "$PWD/build/bin" >>"$GITHUB_PATH"

      # A cache cannot be written twice, so each run saves its own, and the next
      # takes the latest.
      - name: Restore the campaign and its corpus
        id: restore
        uses: actions/cache/restore@v4
        with:
          path: campaign
          key: campaign-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: campaign-

      - name: Replay the regression cases
        id: replay
        run: |
          # shellcheck disable=SC2086 # several words
          shapefuzz replay --history campaign/replayed.json $REPLAY_FLAGS || status=$?
          [ "${status-0}" = 3 ] || exit "${status-0}"
          echo "::warning::A regression case had no conclusion"

      - name: Fuzz
        id: fuzz
        if: ${{ !cancelled() && steps.restore.outcome == 'success' }}
        timeout-minutes: 300
        run: |
          # shellcheck disable=SC2086 # several words
          shapefuzz fuzz --out campaign --time "$TIME" -j "$(nproc)" $FUZZ_FLAGS

      - name: Write JUnit and HTML
        id: report
        if: ${{ always() && steps.restore.outcome == 'success' }}
        run: |
          mkdir -p reports
          shapefuzz report campaign --format junit -o reports/junit.xml
          shapefuzz report campaign --format html -o reports/report.html

      - name: Keep the campaign and its corpus
        if: ${{ always() && steps.restore.outcome == 'success' }}
        uses: actions/cache/save@v4
        with:
          path: campaign
          key: ${{ steps.restore.outputs.cache-primary-key }}

      - name: Publish the reports and the findings
        if: ${{ always() && steps.restore.outcome == 'success' }}
        uses: actions/upload-artifact@v4
        with:
          name: reports-${{ github.run_attempt }}
          path: |
            reports
            campaign/findings
