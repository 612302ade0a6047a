"""The tracks: a folder and a line each. See docs/architecture.md for how to add one."""

# In the order of the site. The first is the default of `--track`.
NAMES = (
    "embedding",
    "atlas",
    "crafted",
)
