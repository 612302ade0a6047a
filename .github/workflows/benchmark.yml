name: Run benchmark

# docs/filling.md explains it. The steps that start with `bench` are run by tests/workflow/.
on:
  workflow_dispatch:
    inputs:
      track:
        description: Track
        type: choice
        options: [embedding, atlas, crafted]
      collection:
        description: Collection of datasets, such as tabula-sapiens or atlas
        default: starter
        required: true
      methods:
        description: Methods or selectors, separated by spaces. Empty means the track's usual ones
      routes:
        description: For the atlas track, any of symphony, scvi and scanvi
      per_download:
        description: Runners for each download. Raise it if one runs out of time
        type: number
        default: 1

permissions:
  contents: read

# Two runs would start from the same results, and repeat each other's jobs.
concurrency:
  group: benchmark-${{ inputs.track }}-${{ inputs.collection }}

# The form's answers reach `bench` as variables, and are never written into a script.
env:
  TRACK: ${{ inputs.track }}
  COLLECTION: ${{ inputs.collection }}
  METHODS: ${{ inputs.methods }}
  ROUTES: ${{ inputs.routes }}
  PER_DOWNLOAD: ${{ inputs.per_download }}
  PIP_NO_CACHE_DIR: "1"

jobs:
  plan:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    outputs:
      count: ${{ steps.plan.outputs.count }}
      shards: ${{ steps.plan.outputs.shards }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install --constraint constraints.txt .
      - id: plan
        run: bench workflow plan

  shard:
    needs: plan
    runs-on: ubuntu-latest
    timeout-minutes: 360 # GitHub's limit
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.plan.outputs.shards) }}
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ needs.plan.outputs.count }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # Only 14 GB of disk are promised. So go the runner's largest kits, and torch's GPU libraries.
      - name: Make room, and install
        timeout-minutes: 25
        run: |
          sudo rm -rf /usr/local/lib/android /usr/share/dotnet
          python -m pip install --constraint constraints.txt --index-url https://download.pytorch.org/whl/cpu torch
          python -m pip install --constraint constraints.txt ".[scvi,scanorama,fastmnn,pretrained]"
          if [ "$TRACK" = embedding ]; then
            sudo apt-get update -qq
            sudo apt-get install -y -qq --no-install-recommends r-cran-seurat
          fi
      # It ends before the runner does, so that the jobs which finished are handed back.
      - run: bench workflow shard shards
        timeout-minutes: 315
      - if: ${{ !cancelled() }}
        run: bench workflow note shards
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v5
        with:
          name: shard-${{ matrix.shard }}
          path: shards
          overwrite: true
          retention-days: 14

  propose:
    needs: [plan, shard]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      pull-requests: write
    env:
      SHARDS: ${{ needs.plan.outputs.count }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # Editable, so that the cards which get their pins are those of the checkout.
      - run: python -m pip install --constraint constraints.txt --editable .
      - uses: actions/download-artifact@v6
        with:
          pattern: shard-*
          merge-multiple: true
          path: shards
      - run: bench workflow propose shards > proposal.md
      - name: Open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cat proposal.md >> "$GITHUB_STEP_SUMMARY"
          git add "results/$TRACK" bench/datasets/cards
          if git diff --cached --quiet; then exit 0; fi
          branch="benchmark/$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT"
          title="Add $TRACK results for $COLLECTION"
          git switch --create "$branch"
          git -c user.name="github-actions[bot]" \
            -c user.email="41898282+github-actions[bot]@users.noreply.github.com" commit --message "$title"
          gh auth setup-git
          git push origin "$branch"
          gh pr create --base "$GITHUB_REF_NAME" --head "$branch" --title "$title" --body-file proposal.md
