"""Whose certificates are trusted: the system's, and those in `caFile`."""

import ssl
import sys
from pathlib import Path

import truststore

from lsp_search.common.messages import message
from lsp_search.net.errors import NetError


def trust_context(ca_file: str | None) -> ssl.SSLContext:
    context = _system_context()
    if ca_file:
        try:
            # As text, because OpenSSL's own reader rejects what Windows editors put around the certificates.
            text = Path(ca_file).expanduser().read_text(encoding="ascii", errors="ignore")
            context.load_verify_locations(cadata=text)
        except (OSError, ValueError, RuntimeError):
            reason = message(
                "caFile ({path}) is missing or holds no certificate. Point it at a PEM file.", path=ca_file
            )
            raise NetError("tls", reason) from None
    return context


def _system_context() -> ssl.SSLContext:
    # On Linux truststore would read this same file, but anew for every connection, under a lock.
    if sys.platform == "linux" and ssl.get_default_verify_paths().cafile:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.set_default_verify_paths()
        return context
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
