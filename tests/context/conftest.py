import os

import pytest

from tests.context.workspace import Workspace

_TOOL_VARIABLES = (
    "GO",
    "CARGO_",
    "RUST",
    "NPM_",
    "YARN_",
    "UV_",
    "POETRY_",
    "PDM_",
    "PYENV_",
    "NUGET_",
    "WORKON_",
    "MAMBA_",
    "PNPM_",
    "PIP_",
    "HATCH_",
    "PYTHON",
)


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.upper().startswith(_TOOL_VARIABLES):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", "")
    return Workspace(tmp_path.resolve() / "work")
