"""What a community method may be called."""

import re
import unicodedata
from collections.abc import Iterable

ID_PATTERN = r"^[a-z0-9]+([-_][a-z0-9]+)*$"
LONGEST_ID = 40

# The site's own page, and names that Windows can't check out.
_RESERVED_ID = re.compile(r"index|con|prn|aux|nul|com\d|lpt\d")
_BADGE_WORDS = ("baseline", "rescored", "verified", "official")
# Beyond accented Latin: the Greek letters and the dash that can't pass for anything else.
_OTHER_CHARACTERS = "βδλμπσφψωΔΛΣΩ–"
_LOOK_ALIKES = str.maketrans("01i|5", "ollls")


def valid_id(method_id: str) -> str:
    if not re.fullmatch(ID_PATTERN, method_id) or len(method_id) > LONGEST_ID:
        raise ValueError(
            f"{method_id!r} can't be an id: use up to {LONGEST_ID} lower-case letters, digits and "
            "hyphens, as in 'my-method'"
        )
    if _RESERVED_ID.fullmatch(method_id):
        raise ValueError(f"{method_id!r} is reserved")
    return method_id


def valid_name(name: str) -> str:
    for character in _without_accents(name):
        if not (" " <= character <= "~" or character in _OTHER_CHARACTERS):
            raise ValueError(f"{character!a} could disguise a name; use Latin letters")
    if not _outline(name):
        raise ValueError("needs a letter or a digit")
    for word in _BADGE_WORDS:
        if _outline(word) in _outline(name):
            raise ValueError(f"{word!r} in a name reads as a badge")
    return name


def imitated(text: str, others: Iterable[tuple[str, str]]) -> str | None:
    """Of these (id, name) pairs, the id of the first that `text` could be mistaken for.

    >>> imitated("Harm0ny", [("harmony", "Harmony")]), imitated("Harmony 2", [("harmony", "")])
    ('harmony', None)
    """
    return next((other[0] for other in others if _outline(text) in map(_outline, other)), None)


def _without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text)
    return "".join(each for each in letters if not unicodedata.combining(each))


def _outline(text: str) -> str:
    """What is left when case, punctuation and look-alike characters are ignored."""
    folded = _without_accents(text).casefold().translate(_LOOK_ALIKES)
    return "".join(filter(str.isalnum, folded)).replace("rn", "m").replace("vv", "w")
