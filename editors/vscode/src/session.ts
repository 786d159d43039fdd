// Runs the server's commands, shows their replies, and acts on what the user then chooses.
import * as vscode from "vscode";
import { flash, plain, t, warn } from "./messages";
import { Panel, type Page } from "./panel";
import { Picker, type Choice } from "./picker";
import { codeEditor, here, insertCode } from "./place";
import type { Arguments } from "./protocol";
import { Search } from "./search";
import type { Server } from "./server";
import type { FromView } from "./wire";

type Shown = "search" | "fetch" | "summarize" | "stack" | "doctor";

function isWeb(url: string | null | undefined): url is string {
  return /^https?:\/\//i.test(url ?? "");
}

export class Session {
  readonly panel: Panel;
  private search?: Search;
  private picker?: Picker;
  private request?: vscode.CancellationTokenSource;

  constructor(
    private readonly server: Server,
    extension: vscode.Uri,
  ) {
    this.panel = new Panel(extension, (message) => void this.act(message));
  }

  /** Lists the results in a quick pick, or shows the first ones in a hover. */
  async find(args: Arguments): Promise<void> {
    if (args.show === "hover") {
      return this.show("search", args);
    }
    if (await this.server.ensureRunning()) {
      const search = this.startSearch(args);
      this.openPicker().follow(search);
    }
  }

  openPicker(): Picker {
    if (!this.picker?.isOpen) {
      this.picker = new Picker((choice) => void this.choose(choice));
    }
    return this.picker;
  }

  /** Lets the user edit the query that the server would send, then searches. */
  async editAndFind(args: Arguments, inPanel = false): Promise<void> {
    const located = { ...here(), ...args };
    const rewrite = await this.server.execute("rewrite", { ...located, show: "none" });
    if (!rewrite) {
      return;
    }
    const { sentQuery, removed } = rewrite;
    const text = await vscode.window.showInputBox({
      title: t("Search"),
      value: sentQuery,
      valueSelection: [sentQuery.length, sentQuery.length],
      prompt: removed.length > 0 ? plain(t("Removed {what}.", { what: removed.join("; ") })) : undefined,
    });
    if (text?.trim()) {
      const final = text.trim() === sentQuery ? located : { ...located, edited: text };
      return inPanel ? this.findInPanel(final) : this.find(final);
    }
  }

  /** Runs a command and shows its document, or its hover. Going back from it leads to `cameFrom`. */
  async show(name: Shown, args: Arguments, cameFrom?: Page): Promise<void> {
    this.request?.cancel();
    const request = (this.request = new vscode.CancellationTokenSource());
    const askedAt = here();
    this.panel.setActivity(name === "fetch" ? t("Reading…") : t("Working…"));
    const working = this.server.execute(name, { ...askedAt, ...args }, request.token);
    if (name === "fetch") {
      // The server reports the progress of the others.
      vscode.window.setStatusBarMessage(`$(loading~spin) ${t("Reading…")}`, working);
    }
    const reply = await working;
    if (this.request !== request) {
      return;
    }
    this.panel.setActivity(undefined);
    if (reply && args.show !== "hover") {
      if (cameFrom) {
        this.panel.push(cameFrom);
      }
      this.panel.show({ reply });
    } else if (reply && JSON.stringify(here()) === JSON.stringify(askedAt)) {
      // An older hover that is still open would only be focused. Not every version can hide it.
      await vscode.commands.executeCommand("editor.action.hideHover").then(undefined, () => undefined);
      await vscode.commands.executeCommand("editor.action.showHover");
    }
  }

  cancel(): void {
    this.search?.cancel();
    this.request?.cancel();
    this.request = undefined;
    this.panel.setActivity(undefined);
  }

  private startSearch(args: Arguments): Search {
    this.cancel();
    return (this.search = new Search(this.server, { ...here(), ...args }));
  }

  /** Searches again from the panel, in place of the results on show. */
  private findInPanel(args: Arguments): void {
    const search = this.startSearch(args);
    const listener = search.onChange(() => {
      if (search.reply && (search.reply.results.length > 0 || search.isOver)) {
        listener.dispose();
        this.panel.show({ reply: search.reply, search }, this.panel.page?.search !== undefined);
      }
    });
  }

  private async choose(choice: Choice): Promise<void> {
    const { search } = this;
    if (choice.action === "query") {
      return this.find({ query: choice.query });
    } else if (!search) {
      return;
    }
    const page = search.reply && { reply: search.reply, search };
    switch (choice.action) {
      case "edit":
        return this.editAndFind(search.args);
      case "document":
        return page ? this.panel.show(page) : this.findInPanel(search.args);
      case "boost":
      case "block":
        await this.rate(choice.result.site, choice.action);
        return this.find(search.args);
      case "read":
        return this.show("fetch", { url: choice.result.url }, page);
      case "summarize":
        return this.show("summarize", { url: choice.result.url }, page);
      default:
        return this.act({ action: choice.action, url: choice.result.url });
    }
  }

  private async act({ action, url, site, code = "" }: FromView): Promise<void> {
    const search = this.panel.page?.search;
    switch (action) {
      case "read":
        return this.show("fetch", { url });
      case "summarize":
        return this.show("summarize", { url });
      case "summarizeAll":
        return search && this.show("summarize", search.args);
      case "browser":
        // A string, because a Uri would decode the escapes in the query.
        return this.withAddress(url, (address) => vscode.env.openExternal(address as unknown as vscode.Uri));
      case "copyLink":
        return this.withAddress(url, (address) => this.copy(address));
      case "copyCode":
        return this.copy(code);
      case "insertCode":
        return (await insertCode(code)) ? undefined : warn(t("Open the file that the code should go into."));
      case "boost":
      case "block":
        await this.rate(site, action);
        return search && this.findInPanel(search.args);
      case "source":
        return this.goToSource();
      case "edit":
        return search && this.editAndFind(search.args, true);
      case "back":
        return this.panel.back();
      case "cancel":
        return this.cancel();
    }
  }

  /** An installed page knows its web address only once it is read. */
  private async withAddress(url: string | undefined, use: (address: string) => Thenable<unknown>) {
    const address = isWeb(url) ? url : (await this.server.execute("fetch", { ...here(), url }))?.browserUrl;
    await (isWeb(address) ? use(address) : warn(t("This page has no web address.")));
  }

  private async copy(text: string): Promise<void> {
    await vscode.env.clipboard.writeText(text);
    flash(t("Copied."));
  }

  private async rate(host: string | null | undefined, action: "boost" | "block"): Promise<void> {
    const rating = action === "boost" ? "high" : "block";
    await this.server.execute("rateSite", { host, rating, show: "document" });
  }

  private async goToSource(): Promise<void> {
    const source = this.panel.page?.reply.outline.source;
    if (source?.uri.startsWith("file:")) {
      const selection = new vscode.Range(source.line, 0, source.line, 0);
      const viewColumn = codeEditor()?.viewColumn;
      await vscode.window.showTextDocument(vscode.Uri.parse(source.uri), { selection, viewColumn });
    }
  }
}
