"""The Kimi key that the user gave to other programs. It is looked for only when they have chosen Kimi."""

import os
from pathlib import Path

import rtoml

from lsp_search.common.failures import Failure
from lsp_search.common.messages import message
from lsp_search.common.settings import Settings


def kimi_login(settings: Settings, purpose: str) -> tuple[str, str]:
    """The key, and the only URL that it may go to, if one is stored beside it. Either may be empty."""
    listed = settings.sources_listed and "kimi" in settings.sources
    if not (listed or "kimi" in settings.fallbacks or settings.fetch_provider == "kimi"):
        return "", ""
    if key := (os.environ.get("KIMI_CODING_API_KEY") or os.environ.get("KIMI_API_KEY") or "").strip():
        return key, ""
    return _from_config_file(purpose)


def _from_config_file(purpose: str) -> tuple[str, str]:
    """The key and URL in the Kimi CLI's config file. After a browser login it holds no key."""
    for variable, folder in (("KIMI_CODE_HOME", ".kimi-code"), ("KIMI_SHARE_DIR", ".kimi")):
        path = Path(os.environ.get(variable) or Path.home() / folder) / "config.toml"
        try:
            config = rtoml.loads(path.read_text(encoding="utf-8-sig"))
        except (FileNotFoundError, NotADirectoryError):
            continue
        except (OSError, ValueError):
            reason = message(
                "{path} could not be read as TOML. Repair it, or set kimiApiKey.", path=str(path)
            )
            raise Failure(reason) from None
        for service in (purpose, "search", "fetch"):
            key, url = (
                _text_at(config, "services", f"moonshot_{service}", f) for f in ("api_key", "base_url")
            )
            if key and service == purpose:
                return key, url
            if key and (not url or url.endswith(f"/{service}")):  # one key serves both calls of a host
                return key, url and url.removesuffix(service) + purpose
    return "", ""


def _text_at(value: object, *names: str) -> str:
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value.strip() if isinstance(value, str) else ""
