"""What a card says of its pretrained weights. Finding and fetching them is the track's work."""

from pathlib import Path

from bench.cards import Record


class Weights(Record):
    source: str
    """The address at which they are published."""
    hub_revision: str | None = None
    """The commit, when `source` is a Hugging Face repository."""
    by_hand: bool = False
    """Whether `source` is a page that only a person can download from."""
    files: tuple[str, ...]
    """All that the method reads from its folder."""
    tried: bool = False
    """Whether we have run the method on these weights. If not, it runs only when named."""
    folder: Path | None = None
    """A user's own copy, in place of the published one."""
    sha256: str | None = None
    """Of the files in `folder`."""

    @property
    def identity(self) -> str:
        """Tells these weights from any others, before anything is downloaded."""
        if self.folder:
            return f"sha256:{self.sha256}"
        return f"{self.source}/tree/{self.hub_revision}" if self.hub_revision else self.source


class Pretraining(Record):
    data: str
    """What the model was trained on."""
    overlap: str
    """What is known of whether that includes the cells that are scored here."""
