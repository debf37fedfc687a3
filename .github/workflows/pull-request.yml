# Fails for a bug that the pull request brings in. See docs/continuous.md.
name: Pull request

on: pull_request

permissions:
  contents: read

env:
  # To test a compiler of your own, say how to build it and where that leaves it.
  BUILD: ./run doctor
  TOOL: build/bin/shapefuzz-opt
  FUZZ_FLAGS: --time 10m

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    steps:
      # This is the pull request merged into its base, so nothing else differs.
      - uses: actions/checkout@v4
        with:
          path: head

      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base

      - name: Build the compiler before and after
        id: build
        run: |
          (cd base && sh -ec "$BUILD")
          (cd head && sh -ec "$BUILD")
          echo "$PWD/head/build/bin" >>"$GITHUB_PATH"

      - name: Fuzz what has changed
        id: fuzz
        run: |
          # shellcheck disable=SC2086 # several words
          shapefuzz fuzz --target opt --tool "head/$TOOL" --baseline "base/$TOOL" \
            --out campaign -j "$(nproc)" $FUZZ_FLAGS

      - name: Write the summary
        id: report
        if: ${{ always() && steps.build.outcome == 'success' }}
        run: shapefuzz report campaign --format markdown >>"$GITHUB_STEP_SUMMARY"

      - name: Publish the findings
        if: ${{ always() && steps.build.outcome == 'success' }}
        uses: actions/upload-artifact@v4
        with:
          name: findings-${{ github.run_attempt }}
          path: campaign/findings
          if-no-files-found: ignore
