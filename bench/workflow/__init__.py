"""The steps of the *Run benchmark* workflow, which fills the board on GitHub's runners."""
