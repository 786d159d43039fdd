// Keeps the language client to code files, and sends what it would show by itself through our own views.
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";
import { plain } from "./messages";
import { isCode } from "./place";
import type { Arguments, Reply } from "./protocol";
import type { Server } from "./server";
import type { Session } from "./session";

const READ = "lsp-search.read";

/** The editor cannot open a link to the docs on this machine, so it becomes the one command that a hover may run. */
function withReadableLinks(content: vscode.Hover["contents"][number]): typeof content {
  if (content instanceof vscode.MarkdownString) {
    content.value = content.value.replace(
      /(?<!\\)\]\(((?!https?:)[a-z]+:[^\s()]+)\)/g,
      // The editor decodes a command link twice.
      (_, url: string) =>
        `](command:${READ}?${encodeURIComponent(encodeURIComponent(JSON.stringify([url])))})`,
    );
    content.isTrusted = { enabledCommands: [READ] };
  }
  return content;
}

const onlyForCode: lsp.Middleware["didOpen"] = async (document, next) =>
  isCode(document) ? next(document) : undefined;

export function middleware(server: Server, session: Session): lsp.Middleware {
  // The latest update of a search that a script, not this extension, began.
  let scripted: Reply | undefined;
  server.onUpdate((reply) => reply.tag ?? session.panel.update((scripted = reply)));
  return {
    executeCommand: (command, given, next): unknown => {
      const { show, ...rest } = (given[0] ?? {}) as Arguments;
      const args: Arguments = show === "hover" ? { ...rest, show } : rest;
      const name = command.replace("lspSearch.", "");
      if (show !== "none" && name === "search") {
        return typeof args.query === "string" ? session.find(args) : session.findUntyped(args);
      }
      const isOurs = show !== "none" && (name === "fetch" || name === "summarize");
      return isOurs ? session.show(name, args) : next(command, given);
    },
    didOpen: onlyForCode,
    didSave: onlyForCode,
    didClose: onlyForCode,
    didChange: async (change, next) => (isCode(change.document) ? next(change) : undefined),
    provideCodeActions: (document, range, context, token, next) =>
      isCode(document) ? next(document, range, context, token) : undefined,
    provideHover: async (document, position, token, next) => {
      const hover = isCode(document) ? await next(document, position, token) : undefined;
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
          session.panel.show({
            reply: scripted?.uri === uri ? scripted : { ...reply, line: selection?.start.line },
          });
        }
        return { success: reply !== undefined };
      },
    },
  };
}
