"""Work is identified by what goes into it."""

import hashlib
import json


def identity(**inputs: object) -> str:
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()[:16]
