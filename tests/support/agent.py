"""The official MCP client, connected to the real process."""

from pathlib import Path

import mcp

from tests.support.client import PROGRAM, as_variables
from tests.support.home import isolated_environment


def agent(home, project, settings, mode="auto"):
    """`async with agent(…) as client: await client.call_tool("search", {"query": "…"})`."""
    environment = isolated_environment(Path(home)) | as_variables(settings)
    server = mcp.StdioServerParameters(command=PROGRAM, args=["mcp"], cwd=project, env=environment)
    return mcp.Client(server, mode=mode)
