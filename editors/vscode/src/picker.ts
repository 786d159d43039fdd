// The quick pick that takes a query and lists its results as they arrive.
import * as vscode from "vscode";
import { labels, type Action } from "./actions";
import { plain, t } from "./messages";
import type { Result } from "./protocol";
import type { Search } from "./search";

export type Choice =
  { action: Action; result: Result } | { action: "query"; query: string } | { action: "document" | "edit" };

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
  const snippet = result.snippet?.slice(0, 300) ?? result.reason;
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
    label: failed.length > 0 ? t("Trouble with {names}", { names }) : t("No matches"),
    iconPath: new vscode.ThemeIcon("info"),
    description: plain(failed[0]?.detail ?? ""),
    choice: { action: "document" },
  };
}

export class Picker {
  private readonly pick = vscode.window.createQuickPick<Item>();
  private search?: Search;
  private listener?: vscode.Disposable;
  private rows = new Map<string, Item>();
  private hasMoved = false;
  isOpen = true;

  constructor(private readonly onChoice: (choice: Choice) => void) {
    const { pick } = this;
    pick.title = t("Search");
    pick.placeholder = t("Ask anything. Your language, libraries and versions are added for you.");
    pick.keepScrollPosition = true;
    pick.onDidChangeValue(() => this.draw());
    pick.onDidChangeActive(
      ([active]) => (this.hasMoved ||= active !== undefined && active !== pick.items[0]),
    );
    pick.onDidAccept(() => this.choose(pick.activeItems[0]?.choice ?? this.typedQuery()));
    pick.onDidTriggerButton((pressed) => this.choose((pressed as Button).choice));
    pick.onDidTriggerItemButton((event) => this.choose((event.button as Button).choice));
    pick.onDidHide(() => {
      if (this.isOpen) {
        this.close();
        this.search?.cancel();
      }
    });
    pick.show();
  }

  follow(search: Search): void {
    const { pick } = this;
    this.listener?.dispose();
    this.listener = search.onChange(() => this.draw());
    this.search = search;
    this.rows.clear();
    this.hasMoved = false;
    pick.value = "";
    pick.title = t("Searching…");
    pick.buttons = [
      button("edit", t("Edit the query"), { action: "edit" }),
      button("open-preview", t("Show all results beside the code"), { action: "document" }),
    ];
    this.draw();
  }

  private close(): void {
    this.isOpen = false;
    this.listener?.dispose();
    this.pick.dispose();
  }

  private typedQuery(): Choice | undefined {
    const query = this.pick.value.trim();
    return query ? { action: "query", query } : undefined;
  }

  private choose(choice: Choice | undefined): void {
    if (choice && ["read", "summarize", "document", "edit"].includes(choice.action)) {
      this.close();
    }
    if (choice) {
      this.onChoice(choice);
    }
  }

  private draw(): void {
    const { pick, search } = this;
    if (!search) {
      return;
    } else if (search.isOver && !search.reply) {
      return this.close();
    }
    const [active] = pick.activeItems;
    // Once the user has moved, the rows keep their places and new ones go below.
    const rows = new Map(this.hasMoved ? this.rows : []);
    for (const result of search.reply?.results ?? []) {
      rows.set(result.url, this.rows.get(result.url) ?? resultItem(result));
    }
    this.rows = rows;
    const again = this.typedQuery() && {
      label: t("Search again for what you typed"),
      iconPath: new vscode.ThemeIcon("search"),
      alwaysShow: true,
    };
    const items = [...rows.values(), statusItem(search), again].filter((item) => item !== undefined);
    // Setting them makes the editor build the whole list again.
    if (items.length !== pick.items.length || items.some((item, index) => item !== pick.items[index])) {
      pick.items = items;
      if (this.hasMoved && active && items.includes(active) && !pick.value) {
        pick.activeItems = [active];
      }
    }
    pick.busy = !search.isOver;
    pick.placeholder =
      search.reply?.notices[0] ?? t("Enter reads a result. Type to filter, or to search again.");
    if (search.reply) {
      pick.title = plain(search.reply.sentQuery || search.reply.query);
    }
  }
}
