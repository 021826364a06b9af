"""A title as the name of a file."""

import re


def file_stem(title: str | None, otherwise: str) -> str:
    return "-".join(re.findall(r"\w+", (title or "").lower()))[:60].strip("-") or otherwise
