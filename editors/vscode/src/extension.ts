import * as vscode from "vscode";
import { offerToAgent } from "./agent";
import { commands } from "./commands";
import { middleware } from "./middleware";
import { watchOwnEditor } from "./place";
import { warmUp } from "./render";
import { Server } from "./server";
import { Session } from "./session";
import { showStatus } from "./status";

let server: Server | undefined;

async function start(started: Server, state: vscode.Memento): Promise<void> {
  await started.start();
  warmUp(vscode.window.activeTextEditor?.document.languageId ?? "");
  if (!started.isRunning && !state.get("offeredInstall")) {
    await state.update("offeredInstall", true); // after this, only a command asks again
    await started.offerInstall();
  }
}

export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context);
  const session = new Session(server, context.extensionUri);
  server.middleware = middleware(server, session);
  for (const [name, run] of Object.entries(commands(server, session, context.secrets))) {
    context.subscriptions.push(vscode.commands.registerCommand(`lsp-search.${name}`, run));
  }
  context.subscriptions.push(showStatus(server), watchOwnEditor(), ...offerToAgent(server, context.secrets));
  void start(server, context.globalState);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
