name: Contribution

# Never pull_request_target: that would give a stranger's pull request a token that can write.
on:
  pull_request:
    paths: ["contributions/**"]

permissions:
  contents: read

concurrency:
  group: contribution-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      # HEAD is the merge that GitHub proposes, and its first parent is the base branch.
      - uses: actions/checkout@v5
        with:
          path: proposed
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # The code and the results come from the base branch. The pull request is only data.
      - name: Check out the base branch
        run: git -C proposed worktree add --detach ../base HEAD^1
      - name: Install
        run: python -m pip install ./base
      - name: Check every contribution
        run: bench check --contributions proposed/contributions --results base/results
      - name: Refuse other changes, and rank
        if: ${{ !cancelled() }}
        run: |
          git -C proposed diff --name-only --no-renames -z HEAD^1 HEAD > changed
          bench review proposed/contributions --changed changed \
            --contributions base/contributions --results base/results >> "$GITHUB_STEP_SUMMARY"
