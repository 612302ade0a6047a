"""What a community method may be called."""

import re
import unicodedata
from collections.abc import Iterable

ID_PATTERN = r"^[a-z0-9]+([-_][a-z0-9]+)*$"
LONGEST_ID = 40

# The site's own page, and names that Windows can't check out.
_RESERVED_ID = re.compile(r"index|con|prn|aux|nul|com\d|lpt\d")
_BADGE_WORDS = ("baseline", "rescored", "verified", "official")
# Unicode's classes of the characters that make text run another way than it was typed.
_REORDERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
# Letters of other alphabets, over the Latin ones that they can pass for.
_TWINS = {
    "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧϹϜαγηικνορτυχωϲϳ": "ABEZHIKMNOPTYXCFaynikvoptuxwcj",
    "АВЕЅІЈКМНОРСТУХԚԜҮѴӀ": "ABESIJKMHOPCTYXQWYVI",
    "авгеѕіјкмнопрстухьԁһԛԝүѵӏ": "abresijkmhonpctyxbdhqwyvl",
    "ՕՏՍԼօսոհցզ": "OSULounhgq",
    "ᎪᏴᏟᎠᎬᏀᎻᎫᏦᏞᎷᏢᎡᏚᎢᏙᎳᏃ": "ABCDEGHJKLMPRSTVWZ",  # noqa: RUF001
    "ꓮꓐꓚꓓꓰꓝꓖꓧꓲꓙꓗꓡꓟꓠꓳꓑꓣꓢꓔꓴꓦꓪꓫꓬꓜ": "ABCDEFGHIJKLMNOPRSTUVWXYZ",  # noqa: RUF001
    "ɑɩ×〇": "aixO",  # noqa: RUF001
}
_AS_LATIN = str.maketrans("".join(_TWINS), "".join(_TWINS.values()))
# Such as a small capital, or a letter with a stroke or without its dot.
_LATIN_VARIANT = re.compile(r"LATIN (?:SMALL |CAPITAL |LETTER |DOTLESS |SCRIPT )+(\w)(?: WITH .*)?")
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
    for each in name:
        breaks_text = unicodedata.category(each) in ("Cc", "Cs", "Zl", "Zp")
        if breaks_text or unicodedata.bidirectional(each) in _REORDERING:
            raise ValueError(f"holds the invisible control character {each!a}; type it again")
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


def _outline(text: str) -> str:
    """What is left when case, accents, punctuation and look-alike characters are ignored."""
    kept = ""
    # Twins are replaced twice, since decomposing both makes new ones and hides others.
    for each in unicodedata.normalize("NFKD", text.translate(_AS_LATIN)).translate(_AS_LATIN):
        name = unicodedata.name(each, "")
        if variant := _LATIN_VARIANT.fullmatch(name):
            each = variant[1]
        # In other scripts than Latin, a mark can be a vowel or make another letter.
        spells = unicodedata.category(each).startswith("M") and not kept[-1:].isascii()
        if (each.isalnum() or spells or each == "|") and not name.endswith("FILLER"):
            kept += each
    return kept.casefold().translate(_LOOK_ALIKES).replace("rn", "m").replace("vv", "w")
