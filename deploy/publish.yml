# A GitHub Actions workflow that publishes each commit of the default branch. Copy it to .github/workflows/.
# CTXD_IMAGE is the image of deploy/Dockerfile in your registry, and CTXD_ENDPOINT the address of your store.
name: Publish the index

on:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  publish:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        # A large repository embeds its first commit sooner with [1/4, 2/4, 3/4, 4/4].
        shard: [1/1]
    container:
      image: ${{ vars.CTXD_IMAGE }}
      # The runner's files belong to another user than the image's.
      options: --user root
    steps:
      - uses: actions/checkout@v5
      - env:
          AWS_ACCESS_KEY_ID: publisher
          AWS_SECRET_ACCESS_KEY: ${{ secrets.CTXD_PUBLISHER_SECRET }}
          AWS_ENDPOINT_URL: ${{ vars.CTXD_ENDPOINT }}
          SHARD: ${{ matrix.shard }}
        run: |
          export CTXD_HOME="$RUNNER_TEMP/ctxd"
          mkdir -p "$CTXD_HOME"
          echo 'team.store = "s3://ctxd"' >"$CTXD_HOME/config.toml"
          trap 'ctx stop' EXIT
          ctx publish --shard "$SHARD" --collect
