"""Writes the generated parts of the VS Code extension: `python -m scripts.editors.manifest`.

The settings page comes from the settings model, and the manifest's Chinese from the extension's catalogue.
"""

import json
from pathlib import Path
from typing import Any

import msgspec

from lsp_search import __version__
from lsp_search.common.settings import Settings

EXTENSION = Path(__file__).parents[2] / "editors" / "vscode"
Schema = dict[str, Any]

EDITOR_SETTINGS: dict[str, Schema] = {
    "editQuery": {
        "type": "boolean",
        "default": True,
        "description": "Offer a query that you did not type for editing before it is sent.",
    },
    "executable": {
        "type": "string",
        "default": "",
        "description": "Path of lsp-search. By default it is found, or installed into a private environment.",
    },
}
# A path belongs to one machine. The rest follow the user into remote windows, where privacy must still hold.
PATHS = {"executable", "pythonEnvironment", "caFile"}


def _read(name: str) -> Any:
    return json.loads((EXTENSION / name).read_text(encoding="utf-8"))


def _model() -> dict[str, Schema]:
    properties = msgspec.json.schema(Settings)["$defs"]["Settings"]["properties"]
    described = {name: schema for name, schema in properties.items() if "group" in schema}
    return msgspec.json.decode(msgspec.json.encode(described))


def _editable(schema: Schema) -> Schema:
    """The same type in the forms for which the settings page has a control. An empty string means unset."""
    if "anyOf" in schema:
        (inner,) = (choice for choice in schema["anyOf"] if choice.get("type") != "null")
        return _editable(inner | ({"enum": ["", *inner["enum"]]} if "enum" in inner else {})) | {
            "default": ""
        }
    kept = {key: schema[key] for key in ("type", "enum", "minimum", "maximum", "default") if key in schema}
    if "enum" in schema:
        kept["type"] = "string"
    for key in ("items", "additionalProperties", "propertyNames"):
        if key in schema:
            kept[key] = _editable(schema[key])
    return kept


def _scope(name: str, schema: Schema) -> str:
    return "window" if schema.get("workspace") else "machine" if name in PATHS else "application"


def generated_files() -> dict[str, str]:
    """The text that each generated file should have, by its path in the extension."""
    model = _model()
    shown = {name: schema for name, schema in model.items() if not schema["secret"]}
    editor = {name: schema | {"group": "Editor"} for name, schema in EDITOR_SETTINGS.items()}
    english = {k: v for k, v in _read("package.nls.json").items() if not k.startswith(("group.", "setting."))}
    groups: dict[str, Schema] = {}
    for order, (name, schema) in enumerate((shown | editor).items()):
        group = schema["group"]
        english |= {f"group.{group}": group, f"setting.{name}": schema["description"]}
        section = groups.setdefault(group, {"title": f"%group.{group}%", "order": order, "properties": {}})
        about = {"description": f"%setting.{name}%", "scope": _scope(name, schema), "order": order}
        section["properties"][f"lspSearch.{name}"] = _editable(schema) | about

    manifest = _read("package.json") | {"version": __version__}
    manifest["contributes"]["configuration"] = list(groups.values())
    chinese = _read("locales/zh-cn.json")
    files = {
        "package.json": manifest,
        "package.nls.json": english,
        "package.nls.zh-cn.json": {key: chinese.get(text, text) for key, text in english.items()},
        "src/model.json": {
            "settings": list(shown),
            "workspace": [name for name, schema in shown.items() if schema["workspace"]],
            "keys": [{"name": n, "description": s["description"]} for n, s in model.items() if s["secret"]],
        },
    }
    return {name: json.dumps(value, indent=2, ensure_ascii=False) + "\n" for name, value in files.items()}


def main() -> None:
    for name, text in generated_files().items():
        (EXTENSION / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
