"""Reads the tables that ship beside this file."""

from functools import cache
from pathlib import Path


@cache
def rows(name: str) -> list[list[str]]:
    """The rows under the header, each with a cell for every column. Lines that begin with # are comments."""
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    header, *body = (line.split("\t") for line in lines if line and not line.startswith("#"))
    return [cells + [""] * (len(header) - len(cells)) for cells in body]
