"""Text from a user's file or a command must not steer the terminal that shows it."""

import re

# A colour or a cursor's move; a window's title or a link; any other control but a tab or new line.
_ESCAPES = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]"
    r"|\x1b\][^\x07\x1b\n]*(\x07|\x1b\\)"
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
)


def plain(text: object) -> str:
    return _ESCAPES.sub("", str(text).replace("\r\n", "\n").replace("\r", "\n"))
