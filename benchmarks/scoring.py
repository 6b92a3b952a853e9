"""Whether a call is the one that a BFCL case expects."""

import re


def call_right(case, name, arguments):
    """By BFCL's rules: the right tool or rightly none, and an acceptable value for every parameter."""
    expected = case["expected"]
    if expected is None:
        return name is None
    return name == expected["skill"] and _object_fits(arguments, expected["arguments"])


def _object_fits(given, acceptable):
    listed = {key: options if isinstance(options, list) else [options] for key, options in acceptable.items()}
    return given.keys() <= acceptable.keys() and all(
        any(_fits(given[key], option) for option in options) if key in given else "" in options
        for key, options in listed.items()
    )


def _fits(value, option):
    if isinstance(option, dict):
        return isinstance(value, dict) and _object_fits(value, option)
    if isinstance(option, list):
        return isinstance(value, list) and len(value) == len(option) and all(map(_fits, value, option))
    if isinstance(option, str):
        return isinstance(value, str) and _plain(value) == _plain(option)
    return value == option and isinstance(value, bool) == isinstance(option, bool)


def _plain(text):
    """BFCL ignores case, spaces and some punctuation."""
    return re.sub(r"[ ,./\-_*^]", "", text).lower().replace("'", '"')
