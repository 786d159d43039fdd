"""Installing the plugin, and the plugin installing its server."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.editors.launcher import CHECKOUT, booby_trap, toolbox, write_checkout
from tests.editors.neovim import PLUGIN, Neovim, write_init
from tests.editors.scene import FIRST_TITLE, SERVER
from tests.support.needs import ROOT, program


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "check out"
    write_checkout(folder, SERVER)
    shutil.copytree(PLUGIN, folder / "editors" / "nvim")
    return folder


@pytest.fixture
def start(scene, checkout, tmp_path, monkeypatch):
    """Starts Neovim with only the given programs on PATH, after the project's own, which must never run."""
    nvim, sprung = program("nvim"), booby_trap(scene.project)

    def start(**programs):
        tools = toolbox(tmp_path / "tools", **programs)
        path = [scene.project / ".venv" / "bin", ".", tools, toolbox(tmp_path / "editor", nvim=nvim)]
        monkeypatch.setenv("PATH", os.pathsep.join(map(str, path)))
        monkeypatch.setenv("PYTHONPATH", str(scene.project))
        monkeypatch.setenv("PIP_NO_INDEX", "1")
        monkeypatch.setenv("UV_OFFLINE", "1")
        init = write_init(tmp_path, {"settings": scene.settings}, plugin=checkout / "editors" / "nvim")
        return Neovim(init, scene.project, scene.file)

    yield start
    assert not sprung.exists()


def environments(home):
    return list(home.glob("data/nvim/lsp-search/server-*"))


def accept_and_search(nvim):
    nvim.choose("Install")
    nvim.run("LspSearch read timeout")


def test_a_server_on_path_is_used(start, home):
    with start(**{"lsp-search": SERVER}) as nvim:
        nvim.run("LspSearch read timeout")
        nvim.see(FIRST_TITLE)
    assert environments(home) == []


def test_the_server_is_installed_with_python_and_upgraded_with_the_plugin(start, checkout, home):
    with start(python3=sys.executable) as nvim:
        accept_and_search(nvim)
        nvim.see(FIRST_TITLE)
    (first,) = environments(home)

    (checkout / "pyproject.toml").write_text(CHECKOUT + "# the next version\n")
    with start() as nvim:
        nvim.wait_for_server()
    (second,) = environments(home)
    assert second != first


def test_a_python_that_lacks_a_wheel_gives_way_to_the_next(start, home, tmp_path):
    too_new, asked = tmp_path / "too-new", tmp_path / "asked"
    # It passes for another version, and each environment that it makes has this same script for a Python.
    too_new.write_text(
        f"""#!/bin/sh
        case "$3" in
          venv) /bin/mkdir -p "$4/bin" && /bin/ln -s '{too_new}' "$4/bin/python" ;;
          pip) echo "$*" >> '{asked}'; echo 'ERROR: No matching distribution found'; exit 1 ;;
          *) echo 3.99 ;;
        esac"""
    )
    too_new.chmod(0o755)
    with start(python3=too_new, python=sys.executable) as nvim:
        accept_and_search(nvim)
        nvim.see(FIRST_TITLE)
    with_model, without = asked.read_text().splitlines()
    assert "--only-binary :all:" in without
    assert with_model.endswith("[mcp,semantic]")
    assert without.endswith("[mcp]")
    assert len(environments(home)) == 1


def test_uv_installs_it_where_no_python_suits(start, home, monkeypatch, tmp_path):
    # uv finds this Python where it would otherwise download one.
    monkeypatch.setenv("UV_PYTHON_SEARCH_PATH", str(toolbox(tmp_path / "for-uv", python3=sys.executable)))
    with start(uv=program("uv"), python3=program("false")) as nvim:
        accept_and_search(nvim)
        nvim.see(FIRST_TITLE)
    assert "uv = " in (environments(home)[0] / "pyvenv.cfg").read_text()


def test_with_neither_the_line_that_installs_uv_is_given(start):
    with start() as nvim:
        accept_and_search(nvim)
        nvim.see("https://astral.sh/uv/install", nvim.notices)


def test_a_failed_installation_names_its_cause_and_leaves_nothing(start, checkout, home):
    (checkout / "pyproject.toml").write_text(CHECKOUT.replace("[]", '["missing-builder"]'))
    with start(python3=sys.executable) as nvim:
        accept_and_search(nvim)
        assert "missing-builder" in nvim.see("could not be installed", nvim.notices)
    assert environments(home) == []


def test_the_manuals_lines_for_vim_pack_work_and_load_no_module_at_start_up(checkout, tmp_path):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    repository = checkout.rename(tmp_path / "lsp-search")
    for command in (["init"], ["add", "."], ["commit", "-m", "All"]):
        subprocess.run([program("git"), *identity, *command], cwd=repository, check=True, capture_output=True)
    blocks = (ROOT / "docs" / "neovim.md").read_text(encoding="utf-8").split("```")
    lines = next(block for block in blocks if "vim.pack.add" in block).removeprefix("lua")
    init = tmp_path / "init.lua"
    init.write_text(
        "if not vim.pack then return end\n"
        "vim.fn.confirm = function() return 1 end\n"
        + lines.replace("REPOSITORY", repository.as_uri())
        + "vim.api.nvim_create_autocmd('VimEnter', { callback = function()\n"
        "  _G.loaded = vim.inspect(vim.tbl_keys(package.loaded)) end })"
    )
    with Neovim(init, tmp_path) as nvim:
        if not nvim.lua("return vim.pack ~= nil"):
            pytest.skip("vim.pack needs Neovim 0.12")
        assert "lsp_search" not in nvim.wait("loaded")
        assert nvim.api.funcs.exists(":LspSearch") == 2
        nvim.api.command("help lsp-search-keys")
