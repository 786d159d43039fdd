"""What the extension does on Windows alone, with Node made to behave as it does there."""

import os
import subprocess

import pytest

from scripts.editors.manifest import EXTENSION
from tests.support.needs import program

# An app execution alias runs, but `lstat` is the only call that can look at it.
AS_ON_WINDOWS = """
const fs = require("node:fs"), Module = require("node:module"), load = Module._load;
Module._load = (name, ...rest) => (name === "vscode" ? { workspace: {} } : load(name, ...rest));
Object.defineProperty(process, "platform", { value: "win32" });
const refusing = (real) => (file, ...rest) => {
  if (String(file).endsWith(".exe")) throw Object.assign(new Error("EACCES"), { code: "EACCES" });
  return real(file, ...rest);
};
fs.statSync = refusing(fs.statSync);
fs.realpathSync.native = refusing(fs.realpathSync.native);
console.log(require(process.argv[1]).findPrograms("python", "py").join());
"""


def test_a_python_that_is_an_alias_in_windowsapps_is_found(tmp_path):
    node, esbuild = program("node"), EXTENSION / "node_modules" / ".bin" / "esbuild"
    if not esbuild.exists():
        pytest.skip("run npm ci in editors/vscode")
    alias, bundle = tmp_path / "WindowsApps" / "python.exe", tmp_path / "programs.js"
    alias.parent.mkdir()
    alias.touch(0o755)
    options = ["--bundle", "--platform=node", "--external:vscode", f"--outfile={bundle}"]
    subprocess.run([esbuild, EXTENSION / "src" / "programs.ts", *options], check=True)
    environment = os.environ | {"PATH": str(alias.parent)}
    found = subprocess.check_output([node, "-e", AS_ON_WINDOWS, bundle], env=environment, text=True)
    assert found.strip() == str(alias)
