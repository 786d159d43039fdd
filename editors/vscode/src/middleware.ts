// Sends what the language client would show by itself through our own views.
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";
import { plain } from "./messages";
import type { Arguments } from "./protocol";
import type { Server } from "./server";
import type { Session } from "./session";

const READ = "lsp-search.read";

/** The editor cannot open an `installed:` link, so it becomes the one command that a hover may run. */
function withReadableLinks(content: vscode.Hover["contents"][number]): typeof content {
  if (content instanceof vscode.MarkdownString) {
    content.value = content.value.replace(
      /(?<!\\)\]\((installed:[^\s()]+)\)/g,
      // The editor decodes a command link twice.
      (_, url: string) =>
        `](command:${READ}?${encodeURIComponent(encodeURIComponent(JSON.stringify([url])))})`,
    );
    content.isTrusted = { enabledCommands: [READ] };
  }
  return content;
}

export function middleware(server: Server, session: Session): lsp.Middleware {
  return {
    executeCommand: (command, given, next): unknown => {
      const { show, ...rest } = (given[0] ?? {}) as Arguments;
      const args = show === "hover" ? { ...rest, show } : rest;
      const name = command.replace("lspSearch.", "");
      if (show !== "none" && name === "search") {
        return session.find(args);
      }
      const isOurs = show !== "none" && (name === "fetch" || name === "summarize");
      return isOurs ? session.show(name, args) : next(command, given);
    },
    provideHover: async (document, position, token, next) => {
      const hover = await next(document, position, token);
      return hover && new vscode.Hover(hover.contents.map(withReadableLinks), hover.range);
    },
    handleWorkDoneProgress: (token, params, next) => {
      params.message &&= plain(params.message);
      if (params.kind === "begin") {
        params.title = plain(params.title);
      }
      next(token, params);
    },
    window: {
      showDocument: async ({ uri, selection }) => {
        const reply = uri.startsWith("lsp-search:") ? await server.read(uri) : undefined;
        if (reply) {
          session.panel.show({ reply: { ...reply, line: selection?.start.line } });
        }
        return { success: reply !== undefined };
      },
    },
  };
}
