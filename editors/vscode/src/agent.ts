// Offers `lsp-search mcp` to the editor's agent.
import { createHash } from "node:crypto";
import * as vscode from "vscode";
import { searchPath } from "./programs";
import type { Server } from "./server";
import { serverSettings } from "./settings";

// This API came with VS Code 1.101, which is newer than the types that the extension is built against.
interface Definition {
  env: Record<string, string | null>;
  cwd?: vscode.Uri;
  version?: string;
}
interface AgentApi {
  McpStdioServerDefinition: new (label: string, command: string, args: string[]) => Definition;
  lm?: { registerMcpServerDefinitionProvider?: (id: string, provider: object) => vscode.Disposable };
}

/** The agent's server is bound by the user's settings too, and it reads them from variables. */
function asVariables(settings: Record<string, unknown>): Record<string, string> {
  // A variable of the user's own that says offline must hold.
  const set = Object.entries(settings).filter(([name, value]) =>
    name === "offline" ? value : value !== undefined,
  );
  return Object.fromEntries(
    set.map(([name, value]) => [
      `LSP_SEARCH_${name}`,
      typeof value === "string" ? value : JSON.stringify(value),
    ]),
  );
}

export function offerToAgent(server: Server, secrets: vscode.SecretStorage): vscode.Disposable[] {
  const api = vscode as unknown as AgentApi;
  const registration = api.lm?.registerMcpServerDefinitionProvider?.("lsp-search", {
    onDidChangeMcpServerDefinitions: server.onChange,
    async provideMcpServerDefinitions(): Promise<Definition[]> {
      const command = server.executable();
      if (!command) {
        return [];
      }
      const definition = new api.McpStdioServerDefinition("LSP Search", command, ["mcp"]);
      definition.cwd = vscode.workspace.workspaceFolders?.[0]?.uri;
      // The editor stores a definition, so it holds only a digest of the settings. A new one means a restart.
      const settings = JSON.stringify(await serverSettings(secrets));
      definition.version = createHash("sha256").update(settings).digest("hex").slice(0, 12);
      return [definition];
    },
    async resolveMcpServerDefinition(definition: Definition): Promise<Definition> {
      const isolated = { PATH: searchPath(), PYTHONPATH: null, PYTHONHOME: null };
      definition.env = { ...isolated, ...asVariables(await serverSettings(secrets)) };
      return definition;
    },
  });
  return registration ? [registration] : [];
}
