"""The real server process under the capabilities of real editors."""

import ast
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.uris import to_fs_path
from pytest_lsp import ClientServerConfig, client_capabilities

from tests.support import engines
from tests.support.client import PROGRAM
from tests.support.project import APP


@pytest_lsp.fixture(
    params=["visual-studio-code", "neovim"],
    config=ClientServerConfig(server_command=[PROGRAM, "serve", "--stdio"]),
)
async def editor(lsp_client: pytest_lsp.LanguageClient, request, web, app, home):
    web.routes["/duckduckgo"] = engines.duckduckgo(engines.rows_about("asyncio await error"))
    lsp_client.set_configuration({"endpoints": web.endpoints, "sources": ["duckduckgo"]}, section="lspSearch")
    await lsp_client.initialize_session(
        types.InitializeParams(
            capabilities=client_capabilities(request.param),
            initialization_options={"endpoints": web.endpoints},
        )
    )
    document = types.TextDocumentItem(uri=app.as_uri(), language_id="python", version=1, text=APP)
    lsp_client.text_document_did_open(types.DidOpenTextDocumentParams(text_document=document))
    yield
    await lsp_client.shutdown_session()


@pytest.mark.timeout(120)
async def test_a_diagnostic_becomes_a_document_and_a_hover(editor, app, web):
    document, at = types.TextDocumentIdentifier(uri=app.as_uri()), types.Position(line=7, character=5)
    span = types.Range(start=at, end=at)
    diagnostic = types.Diagnostic(range=span, message="RuntimeError: await error in event loop")
    context = types.CodeActionContext(diagnostics=[diagnostic])
    [action] = await editor.text_document_code_action_async(
        types.CodeActionParams(text_document=document, range=span, context=context)
    )

    # lsprotocol decodes an action as a Command, whose `command` is then the repr of the real one.
    command = ast.literal_eval(action.command)
    reply = await editor.workspace_execute_command_async(
        types.ExecuteCommandParams(command=command["command"], arguments=command["arguments"])
    )
    hover = await editor.text_document_hover_async(types.HoverParams(text_document=document, position=at))

    assert "python" in reply["sentQuery"].lower()
    assert [request.params["q"] for request in web.requests] == [reply["sentQuery"]]
    assert len(reply["results"]) == 8
    assert [shown.uri for shown in editor.shown_documents] == [reply["uri"]]
    assert Path(to_fs_path(reply["uri"])).read_text(encoding="utf-8") == reply["markdown"]
    assert reply["results"][0]["url"] in hover.contents.value
    assert any(editor.progress_reports.values())
