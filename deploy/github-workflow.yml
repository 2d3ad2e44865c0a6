# Copy this to .github/workflows/ in a repository that holds your concord.toml, and set the
# variable CONCORD_GIT to the address of Concord's own repository.
name: Reindex
on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:
concurrency: reindex
permissions:
  contents: read
env:
  CONCORD_INDEX: index
jobs:
  reindex:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Restore Concord and the last index
        uses: actions/cache/restore@v4
        with:
          path: |
            index
            tools
          key: concord-${{ github.run_id }}
          restore-keys: concord-
      - name: Install Concord
        env:
          CONCORD_GIT: ${{ vars.CONCORD_GIT }}
        run: cargo install --locked --root tools --git "$CONCORD_GIT" concord
      # For a compiler's own answers, make its index here, after the sources are in place, and give
      # their entry in concord.toml the line: scip = "shop.scip"
      # - name: Make a SCIP index
      #   run: rustup component add rust-analyzer && rust-analyzer scip sources/shop --output shop.scip
      # Status 1 means that some source is stale. The others are still worth publishing.
      - name: Sync
        run: tools/bin/concord sync --report report.json || [ $? -eq 1 ]
      - name: Check
        run: tools/bin/concord check
      - uses: actions/cache/save@v4
        with:
          path: |
            index
            tools
          key: concord-${{ github.run_id }}
      # A tar file keeps the empty folders that git needs.
      - name: Pack
        run: tar -cf index.tar index report.json
      - name: Publish
        uses: actions/upload-artifact@v4
        with:
          name: index
          path: index.tar
          compression-level: 0
          retention-days: 2
      - name: Fail if a source is stale
        run: jq --exit-status .ok report.json
