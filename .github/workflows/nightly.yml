# Runs the default campaign each night. The cache carries its corpus and findings to the next.
name: nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly

jobs:
  campaign:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 100
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: ./dev build
      - name: Restore the campaign
        uses: actions/cache/restore@v4
        with:
          path: campaign
          key: campaign-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: campaign-
      # Fails if there is a failure that is not a bug of crashes/known.txt.
      - name: Fuzz
        run: build/wavecheck campaign default --out campaign
      - name: Keep the campaign
        if: always() && hashFiles('campaign/campaign.json') != ''
        uses: actions/cache/save@v4
        with:
          path: campaign
          key: campaign-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Upload the report
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: |
            campaign/report
            campaign/findings
            campaign/unreproduced
            campaign/damaged
