"""Models that run in containers, through the `scfoundry` command of Hou et al. 2026."""
