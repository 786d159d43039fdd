// Runs the server's commands, shows their replies, and acts on what the user then chooses.
import * as vscode from "vscode";
import { insertCode } from "./insert";
import { flash, plain, t, warn } from "./messages";
import { Panel, type Page } from "./panel";
import { Picker, type Choice } from "./picker";
import { here, openSource } from "./place";
import type { Arguments, Step } from "./protocol";
import { Ratings } from "./ratings";
import { Search } from "./search";
import type { Server } from "./server";
import { userValue } from "./settings";
import type { FromView } from "./wire";

type Shown = "search" | "fetch" | "summarize" | "stack" | "doctor";

function isWeb(url: string | null | undefined): url is string {
  return /^https?:\/\//i.test(url ?? "");
}

/** The question, for the server to find the place in a result that answers it. Other links know their place. */
function questionFor(url: string | undefined, page: Page | undefined): string | undefined {
  const { outline, query } = page?.reply ?? {};
  return outline?.results.some((result) => result.url === url) ? query : undefined;
}

export class Session {
  readonly panel: Panel;
  readonly ratings: Ratings;
  private search?: Search;
  private picker?: Picker;
  private request?: vscode.CancellationTokenSource;
  private indexing?: vscode.CancellationTokenSource;

  constructor(
    private readonly server: Server,
    extension: vscode.Uri,
  ) {
    this.panel = new Panel(extension, (message) => void this.act(message));
    this.ratings = new Ratings(server, () => this.searchAgain());
  }

  /** Lists the results in a quick pick until an answer takes its place, or shows the best in a hover. */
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

  /** Searches with text that the user did not type. */
  findUntyped(args: Arguments): Promise<void> {
    return userValue("editQuery") === false ? this.find(args) : this.editAndFind(args);
  }

  /** Lets the user edit the query that the server would send, then searches. */
  private async editAndFind(args: Arguments, askedIn?: "picker" | "panel"): Promise<void> {
    const located = { ...here(), ...args };
    const rewrite = await this.server.execute("rewrite", { ...located, show: "none" });
    if (!rewrite) {
      return;
    }
    const { sentQuery, removed, notices } = rewrite;
    if (!sentQuery && !askedIn) {
      return this.find(located); // the docs on this machine can still answer, and the results offer the edit
    }
    const what = removed.length > 0 ? plain(t("Removed {what}.", { what: removed.join("; ") })) : undefined;
    const text = await vscode.window.showInputBox({
      title: t("Search"),
      value: sentQuery,
      valueSelection: [sentQuery.length, sentQuery.length],
      prompt: sentQuery ? what : plain(notices.join(" ")),
    });
    if (text?.trim()) {
      const final = text.trim() === sentQuery ? located : { ...located, edited: text };
      return askedIn === "panel" ? this.findInPanel(final) : this.find(final);
    }
  }

  /** Runs a command and shows its document, or its hover. `list` is the quick pick's search, if it came from there. */
  async show(name: Shown, args: Arguments, list?: Search): Promise<void> {
    this.request?.cancel();
    const request = (this.request = new vscode.CancellationTokenSource());
    const askedAt = here();
    this.showActivity(name === "fetch" ? t("Reading…") : t("Working…"));
    const working = this.server.execute(name, { ...askedAt, ...args }, request.token);
    if (name === "fetch") {
      // The server reports the progress of the others.
      vscode.window.setStatusBarMessage(`$(loading~spin) ${t("Reading…")}`, working);
    }
    const answer = await working;
    if (this.request && this.request !== request) {
      return;
    }
    const reply = this.request && answer;
    this.request = undefined;
    this.showActivity();
    if (reply && args.show !== "hover") {
      if (list?.reply) {
        this.panel.push({ reply: list.reply, search: list });
      }
      this.panel.show({ reply });
    } else if (list && list === this.search) {
      this.openPicker().follow(list, args.url as string); // a dead link or a cancelled read
    } else if (reply && JSON.stringify(here()) === JSON.stringify(askedAt)) {
      // An older hover that is still open would only be focused. Not every version can hide it.
      await vscode.commands.executeCommand("editor.action.hideHover").then(undefined, () => undefined);
      await vscode.commands.executeCommand("editor.action.showHover");
    }
  }

  /** Gives whether it finished. Searches and reads go on meanwhile. */
  async index(args: Arguments): Promise<boolean> {
    const indexing = (this.indexing = new vscode.CancellationTokenSource());
    this.showActivity();
    const reply = await this.server.execute(
      "index",
      { ...here(), ...args, show: "document" },
      indexing.token,
    );
    this.indexing = undefined;
    this.showActivity();
    return reply !== undefined;
  }

  /** Stops whatever is running. */
  cancel(): void {
    this.indexing?.cancel();
    this.stopWaiting();
  }

  private stopWaiting(): void {
    this.search?.cancel();
    this.request?.cancel();
    this.request = undefined;
    this.showActivity();
  }

  private showActivity(label?: string): void {
    this.panel.setActivity(label ?? (this.indexing && t("Indexing…")));
    this.offerEscape();
  }

  /** Escape in the editor is ours only while there is something to cancel. */
  private offerEscape(): void {
    const isBusy = Boolean(this.request ?? this.indexing) || this.search?.isOver === false;
    void vscode.commands.executeCommand("setContext", "lspSearch.busy", isBusy);
  }

  private startSearch(args: Arguments): Search {
    this.search?.cancel();
    this.search = undefined;
    this.stopWaiting();
    const search = (this.search = new Search(this.server, args.uri ? args : { ...here(), ...args }));
    search.onChange(() => search.isOver && this.offerEscape());
    this.offerEscape();
    return search;
  }

  /** Searches again from the panel, in place of the results on show. */
  private async findInPanel(args: Arguments): Promise<void> {
    const isRepeat = args === this.panel.page?.search?.args;
    const search = this.startSearch(args);
    // A repeat waits for the reply, since the first few results would lose the reader's place.
    await (isRepeat ? search.replied : search.firstResults());
    if (search.reply && search === this.search) {
      this.panel.show({ reply: search.reply, search }, this.panel.page?.search !== undefined);
    }
  }

  /** Repeats the search that is on show, because a rating has changed. */
  private searchAgain(): void {
    if (this.picker?.isOpen && this.search) {
      void this.find(this.search.args);
    } else if (this.panel.isVisible && this.panel.page?.search) {
      void this.findInPanel(this.panel.page.search.args);
    }
  }

  private async choose(choice: Choice): Promise<void> {
    const { search } = this;
    if (choice.action === "query") {
      return this.find({ query: choice.query });
    } else if (!search) {
      return;
    }
    switch (choice.action) {
      case "edit":
        return this.editAndFind(search.args, "picker");
      case "step":
        return this.takeStep(choice.step, search, "picker");
      case "document":
        return search.reply
          ? this.panel.show({ reply: search.reply, search })
          : this.findInPanel(search.args);
      case "read":
      case "summarize": {
        const args = { url: choice.result.url, query: search.reply?.query };
        return this.show(choice.action === "read" ? "fetch" : "summarize", args, search);
      }
      default:
        return this.act({
          action: choice.action,
          url: choice.result.url,
          site: choice.result.site ?? undefined,
        });
    }
  }

  private async takeStep(step: Step["action"], search: Search, from: "picker" | "panel"): Promise<void> {
    switch (step) {
      case "index":
        if ((await this.index({ uri: search.args.uri })) && search === this.search) {
          await this.findInPanel(search.args);
        }
        return;
      case "online":
        return vscode.commands.executeCommand("workbench.action.openSettings", "@id:lspSearch.offline");
      case "browser":
        return this.act({ action: "browser", url: search.reply?.browserUrl ?? undefined });
      case "edit":
        return this.editAndFind(search.args, from);
      case "ratings":
        return this.ratings.list();
    }
  }

  private async act({ action, url, site = "", code = "", step }: FromView): Promise<void> {
    const { page } = this.panel;
    const search = page?.search;
    switch (action) {
      case "read":
        return this.show("fetch", { url, query: questionFor(url, page) });
      case "summarize":
        return this.show("summarize", { url, query: questionFor(url, page) });
      case "summarizeAll":
        return search && this.show("summarize", search.args);
      case "details":
        return this.panel.showDetails();
      case "step":
        return search && step && this.takeStep(step, search, "panel");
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
        return this.ratings.rate(site, action === "boost" ? "high" : "block");
      case "undo":
        return this.ratings.undo();
      case "source": {
        const source = page?.reply.outline.source;
        return source?.uri.startsWith("file:") ? openSource(source) : undefined;
      }
      case "edit":
        return search && this.editAndFind(search.args, "panel");
      case "back":
        return this.panel.back();
      case "cancel":
        return this.cancel();
      case "closed":
        return this.stopWaiting();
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
}
