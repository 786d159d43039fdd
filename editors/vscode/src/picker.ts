// The quick pick that lists a search's results as they arrive.
import * as vscode from "vscode";
import { labels, type Action } from "./actions";
import { plain, t } from "./messages";
import type { Result } from "./protocol";
import type { Search } from "./search";

export type Choice =
  | { action: Action; result: Result }
  | { action: "query"; query: string }
  | { action: "document" | "edit" | "dismiss" };

type Item = vscode.QuickPickItem & { choice?: Choice };
type Button = vscode.QuickInputButton & { choice: Choice };

const ICONS = { high: "verified-filled", medium: "circle-large-outline", low: "warning" };
const FINE = ["ok", "empty", "pending", "skipped", "unconfigured"];

function button(icon: string, tooltip: string, choice: Choice): Button {
  return { iconPath: new vscode.ThemeIcon(icon), tooltip, choice };
}

function resultItem(result: Result): Item {
  const names = labels();
  const on = (action: Action, icon: string) => button(icon, names[action], { action, result });
  const credibility = { high: t("high"), medium: t("medium"), low: t("low") }[result.credibility];
  const origin = [result.site ?? t("installed"), result.version].filter(Boolean).join(" ");
  const snippet = result.snippet.replace(/\s+/g, " ").slice(0, 300) || result.reason;
  return {
    label: plain(result.title),
    iconPath: new vscode.ThemeIcon(ICONS[result.credibility]),
    // Not in the description, which a long title would push out of sight.
    detail: plain(`${credibility} · ${origin} · ${snippet}`),
    choice: { action: "read", result },
    buttons: [
      on("summarize", "list-flat"),
      on("browser", "link-external"),
      on("copyLink", "link"),
      ...(result.site ? [on("boost", "thumbsup"), on("block", "circle-slash")] : []),
    ],
  };
}

/** The last row says which sources failed, so that an outage never looks like "no matches". */
function statusItem(search: Search): Item | undefined {
  const failed = search.reply?.sources.filter(({ status }) => !FINE.includes(status)) ?? [];
  if (!search.isOver || !search.reply || (failed.length === 0 && search.reply.results.length > 0)) {
    return undefined;
  }
  const names = failed.map(({ name }) => name).join(", ");
  return {
    label: failed.length > 0 ? t("No answer from {names}", { names }) : t("No matches"),
    iconPath: new vscode.ThemeIcon("info"),
    description: plain(failed[0]?.detail ?? ""),
    choice: { action: "document" },
  };
}

export class Picker {
  private readonly pick = vscode.window.createQuickPick<Item>();
  private readonly listener: vscode.Disposable;
  private rows = new Map<string, Item>();
  private hasMoved = false;
  private isLeaving = false;

  constructor(
    private readonly search: Search,
    private readonly onChoice: (choice: Choice) => void,
  ) {
    const { pick } = this;
    pick.title = t("Searching…");
    pick.placeholder = t("Enter reads a result. Type to filter, or to search again.");
    pick.keepScrollPosition = true;
    pick.buttons = [
      button("edit", t("Edit the query"), { action: "edit" }),
      button("open-preview", t("Show all results beside the code"), { action: "document" }),
    ];
    pick.onDidChangeValue(() => this.draw());
    pick.onDidChangeActive(
      ([active]) => (this.hasMoved ||= active !== undefined && active !== pick.items[0]),
    );
    pick.onDidAccept(() => this.choose(pick.activeItems[0]?.choice));
    pick.onDidTriggerButton((pressed) => this.choose((pressed as Button).choice));
    pick.onDidTriggerItemButton((event) => this.choose((event.button as Button).choice));
    pick.onDidHide(() => {
      this.listener.dispose();
      pick.dispose();
      if (!this.isLeaving) {
        onChoice({ action: "dismiss" });
      }
    });
    this.listener = search.onChange(() => this.draw());
    this.draw();
    pick.show();
  }

  close(): void {
    this.isLeaving = true;
    this.pick.hide();
  }

  private choose(choice: Choice | undefined): void {
    if (choice) {
      if (choice.action !== "copyLink") {
        this.close();
      }
      this.onChoice(choice);
    }
  }

  private draw(): void {
    const { pick, search } = this;
    if (search.isOver && !search.reply) {
      return this.close();
    }
    const [active] = pick.activeItems;
    // Once the user has moved, the rows keep their places and new ones go below.
    const rows = new Map(this.hasMoved ? this.rows : []);
    for (const result of search.reply?.results ?? []) {
      rows.set(result.url, this.rows.get(result.url) ?? resultItem(result));
    }
    this.rows = rows;
    pick.items = [...rows.values(), statusItem(search), this.queryItem()].filter(
      (item) => item !== undefined,
    );
    if (this.hasMoved && active && pick.items.includes(active) && !pick.value) {
      pick.activeItems = [active];
    }
    pick.busy = !search.isOver;
    if (search.reply) {
      pick.title = plain(search.reply.sentQuery || search.reply.query);
    }
  }

  private queryItem(): Item | undefined {
    const query = this.pick.value.trim();
    const label = t("Search again for what you typed");
    const iconPath = new vscode.ThemeIcon("search");
    return query ? { label, iconPath, alwaysShow: true, choice: { action: "query", query } } : undefined;
  }
}
