# Indexes one concord.toml into OpenSearch and S3, with four jobs at once. Copy this to
# .github/workflows/ beside that file, and set these in the repository:
#   variables  CONCORD_GIT (Concord's own repository), CONCORD_INDEX (s3://BUCKET/PREFIX), AWS_REGION
#   secrets    CONCORD_OPENSEARCH, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY
name: Reindex the cluster
on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:
concurrency: reindex
permissions:
  contents: read
jobs:
  reindex:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      XDG_CACHE_HOME: ${{ github.workspace }}/cache
      CONCORD_CACHE_MEGABYTES: 500
    steps:
      - uses: actions/checkout@v4
      # Without the mirrors, each run would fetch its repositories whole.
      - name: Keep Concord and this shard's mirrors
        uses: actions/cache@v4
        with:
          path: |
            cache
            tools
          key: concord-${{ matrix.shard }}-${{ github.run_id }}
          restore-keys: concord-${{ matrix.shard }}-
      - name: Install Concord
        env:
          CONCORD_GIT: ${{ vars.CONCORD_GIT }}
        run: cargo install --locked --root tools --git "$CONCORD_GIT" concord
      - name: Sync
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          CONCORD_INDEX: ${{ vars.CONCORD_INDEX }}
          CONCORD_OPENSEARCH: ${{ secrets.CONCORD_OPENSEARCH }}
          AWS_REGION: ${{ vars.AWS_REGION }}
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
        run: tools/bin/concord sync --shard "$SHARD"
