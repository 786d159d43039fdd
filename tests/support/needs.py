"""Outside data and programs that some checks need. Without them those checks skip."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DATA = Path(os.environ.get("LSP_SEARCH_DATA", ROOT.parent / "shared")).resolve()


def data(name):
    if not (DATA / name).exists():
        pytest.skip(f"needs {name} from the evaluation data (LSP_SEARCH_DATA)")
    return DATA / name


def program(name):
    """The path of a program. `.ci/run` installs them all, and REQUIRE_PROGRAMS forbids a skip."""
    if path := shutil.which(name):
        return path
    return (pytest.fail if os.environ.get("REQUIRE_PROGRAMS") else pytest.skip)(f"needs {name} on PATH")
