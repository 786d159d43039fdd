"""A project that is quick to index, since it has no standard library."""

from tests.ecosystems.support import lay_out


def npm_project(folder, package_files):
    """Install `kettle` with these files, and return the path of the one module."""
    package = {"package.json": '{"name": "kettle", "version": "1.0.0"}'} | package_files
    installed = {f"node_modules/kettle/{name}": text for name, text in package.items()}
    lay_out(folder, {"package.json": '{"dependencies": {"kettle": "1"}}', "a.ts": ""} | installed)
    return folder / "a.ts"
