"""A regular package, so that a library that ships its own `tests` does not hide this one."""
