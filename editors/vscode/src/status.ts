// The status bar item, which shows the stack of the file in hand.
import * as vscode from "vscode";
import { plain, t } from "./messages";
import { here } from "./place";
import type { Server } from "./server";

const NAMES_SHOWN = 3;
const SETTLE_MS = 200;

export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("lspSearch.stack", vscode.StatusBarAlignment.Right, 50);
  item.name = "LSP Search";
  let timer: NodeJS.Timeout | undefined;

  async function draw(): Promise<void> {
    const mine = timer;
    const stack = server.isRunning ? (await server.execute("stack", here()))?.stack : undefined;
    if (mine !== timer) {
      return;
    }
    const named = (stack ?? []).map(({ name, version }) => (version ? `${name} ${version}` : name));
    const more = named.length > NAMES_SHOWN ? ` +${named.length - NAMES_SHOWN}` : "";
    const text = named.slice(0, NAMES_SHOWN).join(" · ") + more;
    item.text = `${stack ? "$(search)" : "$(warning)"} ${plain(text || "LSP Search")}`;
    item.tooltip = stack
      ? [t("Search with this stack"), ...named].join("\n")
      : t("The server is not running. Click to start or install it.");
    item.command = stack ? "lsp-search.search" : "lsp-search.stack";
    item.show();
  }

  function schedule(): void {
    clearTimeout(timer);
    timer = setTimeout(() => void draw(), SETTLE_MS);
  }

  return vscode.Disposable.from(
    item,
    server.onChange(schedule),
    vscode.window.onDidChangeActiveTextEditor(schedule),
    vscode.workspace.onDidSaveTextDocument(schedule),
    { dispose: () => clearTimeout(timer) },
  );
}
