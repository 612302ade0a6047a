name: Contribution

# Never pull_request_target: that would give a stranger's pull request a token that can write.
# No `paths` filter either: a required check that is filtered out never reports, and blocks merging.
on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: contribution-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  check:
    # The branch protection of docs/contributing.md requires the check by this name.
    name: Contributions and results
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      # HEAD is the merge that GitHub proposes, and its first parent is the base branch.
      - uses: actions/checkout@v5
        with:
          path: proposed
          fetch-depth: 2
          persist-credentials: false
      - name: See what changed
        id: changes
        env:
          FROM_FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository }}
        run: |
          git -C proposed diff --name-only --no-renames -z HEAD^1 HEAD > changed
          if [ "$FROM_FORK" = true ] && grep -qzE '^results(/|$)' changed; then
            echo "Only maintainers change results/, from a branch of this repository." >&2
            exit 1
          fi
          if grep -qzE '^(contributions|results)(/|$)' changed; then
            echo "board=true" >> "$GITHUB_OUTPUT"
          fi
      - uses: actions/setup-python@v6
        if: steps.changes.outputs.board
        with:
          python-version: "3.11"
      # The code comes from the base branch. The pull request is only data.
      - name: Check out the base branch
        if: steps.changes.outputs.board
        run: git -C proposed worktree add --detach ../base HEAD^1
      - name: Install
        if: steps.changes.outputs.board
        run: python -m pip install ./base
      - name: Check every contribution
        if: steps.changes.outputs.board
        run: bench check --contributions proposed/contributions --results proposed/results
      - name: Refuse other changes, and rank
        if: ${{ steps.changes.outputs.board && !cancelled() }}
        run: |
          bench review proposed/contributions --changed changed \
            --contributions base/contributions --results base/results >> "$GITHUB_STEP_SUMMARY"
