// The commands of the palette and the menus.
import * as vscode from "vscode";
import { flash, locale, plain, t, warn } from "./messages";
import { diagnosticAtCursor, selectedText, terminalSelection, urlAtCursor } from "./place";
import type { Arguments } from "./protocol";
import { ratingNames } from "./ratings";
import type { Server } from "./server";
import type { Session } from "./session";
import { setKey } from "./settings";

/** A URL is a scheme or a host, and a path after it. `json.load` is a name. */
const URL_THEN_QUERY = /^((?:[a-z]+:\S*\/|[\w.-]+\.[a-z]{2,}\/|www\.)\S*)?\s*(.+)?$/s;

/** Takes a keybinding's or a link's argument, or else asks. */
async function ask(given: unknown, options: vscode.InputBoxOptions): Promise<string | undefined> {
  const text = typeof given === "string" ? given : await vscode.window.showInputBox(options);
  return text?.trim() || undefined;
}

async function pickFromHistory(server: Server, session: Session): Promise<void> {
  const history = (await server.execute("history", {}))?.history;
  if (history?.length === 0) {
    flash(t("There are no searches yet."));
  } else if (history) {
    const items = history.map(({ query, sentQuery, at, arguments: args }) => ({
      label: plain(sentQuery || query),
      description: new Date(at).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" }),
      args,
    }));
    const picked = await vscode.window.showQuickPick(items, { title: t("Search again") });
    // An entry's text may be an error's, which must not be sent as if it had been typed.
    await (picked && session.find(picked.args));
  }
}

export function commands(server: Server, session: Session, secrets: vscode.SecretStorage) {
  const searchFor = (args: Arguments) => session.findUntyped(args);
  const searchError = (error: string, whenEmpty: string) =>
    error.trim() ? searchFor({ error }) : warn(whenEmpty);

  return {
    search: (query: unknown) =>
      typeof query === "string" ? session.find({ query }) : void session.openPicker(),
    searchHere: () => searchFor({ selection: selectedText() }),
    searchInHover: () => {
      const [selection, url] = [selectedText(), urlAtCursor()];
      return url && !selection
        ? session.show("summarize", { url, show: "hover" })
        : searchFor({ selection, show: "hover" });
    },
    searchDiagnostic: () => {
      const diagnostic = diagnosticAtCursor();
      return diagnostic ? searchFor({ diagnostic }) : warn(t("There is no problem on this line."));
    },
    searchClipboard: async () =>
      searchError(
        await vscode.env.clipboard.readText(),
        t("The clipboard is empty. Copy an error or a traceback first."),
      ),
    searchTerminal: async () =>
      searchError(await terminalSelection(), t("Select text in the terminal first.")),
    read: async (given: unknown) => {
      const url = await ask(given, {
        title: t("Read a page"),
        placeHolder: "https://",
        value: urlAtCursor(),
      });
      await (url && session.show("fetch", { url }));
    },
    summarize: async (given: unknown) => {
      const placeHolder = t("A URL, a question, or a URL and then a question");
      const text = await ask(given, { title: t("Summarise"), placeHolder, value: urlAtCursor() });
      const [, url, query] = URL_THEN_QUERY.exec(text ?? "") ?? [];
      await (text && session.show("summarize", { url, query }));
    },
    history: () => pickFromHistory(server, session),
    clearHistory: () => server.execute("history", { clear: true, show: "document" }),
    rateSite: async () => {
      const host = await ask(undefined, { title: t("Rate a site"), placeHolder: "example.com" });
      const items = Object.entries(ratingNames()).map(([rating, label]) => ({ label, rating }));
      const picked = host && (await vscode.window.showQuickPick(items, { title: plain(host) }));
      await (picked && session.ratings.rate(host, picked.rating));
    },
    ratings: () => session.ratings.list(),
    resume: () => (session.panel.page ? session.panel.reveal() : flash(t("There are no searches yet."))),
    cancel: () => session.cancel(),
    stack: () => session.show("stack", {}),
    doctor: () => session.show("doctor", {}),
    index: () => session.index({}),
    rebuildIndex: () => session.index({ fresh: true }),
    setKey: () => setKey(secrets),
    install: () => server.install(),
    restart: () => server.restart(),
    showLog: () => server.log.show(),
  };
}
