"""A second language server, standing in for the language's own: one diagnostic and one hover."""

import re

from lsprotocol import types
from pygls.lsp.server import LanguageServer

MESSAGE = "TimeoutError: the read operation timed out"
HOVER = "What the other server says"

server = LanguageServer("other", "1")


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def report(params: types.DidOpenTextDocumentParams):
    document = server.workspace.get_text_document(params.text_document.uri)
    diagnostics = []
    for number, line in enumerate(document.lines):
        for call in re.finditer(r"fetchkit\.download", line):
            place = types.Range(types.Position(number, call.start()), types.Position(number, call.end()))
            place = document.position_codec.range_to_client_units(document.lines, place)
            diagnostics.append(types.Diagnostic(range=place, message=MESSAGE, source="other"))
    server.text_document_publish_diagnostics(
        types.PublishDiagnosticsParams(uri=document.uri, diagnostics=diagnostics)
    )


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hover(params: types.HoverParams):
    return types.Hover(contents=HOVER)


if __name__ == "__main__":
    server.start_io()
