// The quick pick that takes a query and lists its results as they arrive.
import * as vscode from "vscode";
import { labels, type Action } from "./actions";
import { plain, t } from "./messages";
import type { Result, SearchReply, Step } from "./protocol";
import { ratingNames } from "./ratings";
import type { Search } from "./search";

export type Choice =
  | { action: Action; result: Result }
  | { action: "query"; query: string }
  | { action: "step"; step: Step["action"] }
  | { action: "document" | "edit" };

type Item = vscode.QuickPickItem & { choice?: Choice };
type Button = vscode.QuickInputButton & { choice: Choice };

const ICONS = { high: "verified-filled", medium: "circle-large-outline", low: "error" };
const TITLE_CHARACTERS = 60;
const FINE = ["ok", "empty", "pending", "skipped", "unconfigured"];

function button(icon: string, tooltip: string, choice: Choice): Button {
  return { iconPath: new vscode.ThemeIcon(icon), tooltip, choice };
}

/** The editor cuts the end of a long label, but in a trail of headings it is the start that tells least. */
function tellingEnd(title: string): string {
  const at = title.indexOf(" › ");
  return title.length > TITLE_CHARACTERS && at >= 0 ? tellingEnd(`…${title.slice(at + 3)}`) : title;
}

function resultItem(result: Result): Item {
  const names = labels();
  const on = (action: Action, icon: string) => button(icon, names[action], { action, result });
  const credibility = ratingNames()[result.credibility];
  const origin = [result.site ?? result.package ?? t("installed"), result.version].filter(Boolean).join(" ");
  const snippet = result.advice ?? result.snippet?.slice(0, 300) ?? result.reason;
  return {
    label: plain(result.site ? result.title : tellingEnd(result.title)),
    iconPath: new vscode.ThemeIcon(ICONS[result.credibility]),
    // Not in the description, which a long title would push out of sight.
    detail: plain(`${origin} · ${credibility} · ${snippet}`),
    choice: { action: "read", result },
    buttons: [
      on("summarize", "list-flat"),
      on("browser", "link-external"),
      on("copyLink", "link"),
      ...(result.site ? [on("boost", "thumbsup"), on("block", "circle-slash")] : []),
    ],
  };
}

function isWeak({ choice }: Item): boolean {
  return choice?.action === "read" && choice.result.weak;
}

function noteItem(
  icon: string,
  label: string,
  description = "",
  choice: Choice = { action: "document" },
): Item {
  return {
    label: plain(label),
    iconPath: new vscode.ThemeIcon(icon),
    description: plain(description),
    choice,
  };
}

/** What the user should know before the results, so that an outage or a miss never looks like an answer. */
function noteItems(reply: SearchReply, isOver: boolean): Item[] {
  const failed = reply.sources.filter(({ status }) => !FINE.includes(status));
  const names = failed.map(({ name }) => name).join(", ");
  const isMiss = isOver && !reply.passage && reply.results.every(({ weak }) => weak);
  return [
    reply.passage && noteItem("book", t("Show the answer"), reply.passage.title),
    isMiss && noteItem("info", t("No good match")),
    names && noteItem("warning", t("No answer from {names}", { names }), failed[0]?.detail ?? ""),
    ...(isOver ? (reply.steps ?? []) : []).map(({ text, action }) =>
      noteItem("arrow-right", text, "", { action: "step", step: action }),
    ),
  ].filter((item) => typeof item === "object" && item !== null);
}

export class Picker {
  private readonly pick = vscode.window.createQuickPick<Item>();
  private search?: Search;
  private listener?: vscode.Disposable;
  private rows = new Map<string, Item>();
  private notes: Item[] = [];
  /** Rows that became active with no key pressed. The editor may tell of one after the list has changed. */
  private readonly startingRows = new Set<Item | undefined>([undefined]);
  private hasMoved = false;
  private readonly weakCaption = { label: t("weak matches"), kind: vscode.QuickPickItemKind.Separator };
  isOpen = true;

  constructor(private readonly onChoice: (choice: Choice) => void) {
    const { pick } = this;
    pick.title = t("Search");
    pick.placeholder = t("Ask anything. Your language, libraries and versions are added for you.");
    pick.keepScrollPosition = true;
    pick.onDidChangeValue(() => this.draw());
    pick.onDidChangeActive(([active]) => (this.hasMoved ||= !this.startingRows.has(active)));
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

  /** `at` is the address of the result to return to. */
  follow(search: Search, at?: string): void {
    const { pick } = this;
    this.listener?.dispose();
    this.listener = search.onChange(() => this.draw());
    this.search = search;
    this.rows.clear();
    this.hasMoved = at !== undefined;
    pick.value = "";
    pick.title = t("Searching…");
    pick.buttons = [
      button("edit", t("Edit the query"), { action: "edit" }),
      button("open-preview", t("Show all results beside the code"), { action: "document" }),
    ];
    this.draw(at);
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
    if (choice && ["read", "summarize", "document", "edit", "step"].includes(choice.action)) {
      this.close(); // first, because it gives the focus back to the editor
    }
    if (choice) {
      this.onChoice(choice);
    }
  }

  private draw(at?: string): void {
    const { pick, search } = this;
    if (!search) {
      return;
    } else if (search.isOver && !search.reply) {
      return this.close();
    }
    const { reply } = search;
    if (reply?.passage && !this.hasMoved && !pick.value) {
      return this.choose({ action: "document" });
    }
    // Once the user has moved, the rows keep their order and new ones go below.
    const rows = new Map(this.hasMoved ? this.rows : []);
    for (const result of reply?.results ?? []) {
      const row = this.rows.get(result.url);
      rows.set(result.url, row && (this.hasMoved || isWeak(row) === result.weak) ? row : resultItem(result));
    }
    this.rows = rows;
    this.notes = (reply ? noteItems(reply, search.isOver) : []).map(
      (note) => this.notes.find(({ label }) => label === note.label) ?? note,
    );
    const [good, weak] = [
      [...rows.values()].filter((row) => !isWeak(row)),
      [...rows.values()].filter(isWeak),
    ];
    const again = this.typedQuery() && {
      label: t("Search again for what you typed"),
      iconPath: new vscode.ThemeIcon("search"),
      alwaysShow: true,
    };
    const caption = weak.length > 0 ? this.weakCaption : undefined;
    const items = [...this.notes, ...good, caption, ...weak, again].filter((item) => item !== undefined);
    // Setting them makes the editor build the whole list again.
    if (items.length !== pick.items.length || items.some((item, index) => item !== pick.items[index])) {
      const start = good[0] ?? this.notes[0] ?? weak[0];
      this.startingRows.add(start).add(this.notes[0]);
      const active = at ? rows.get(at) : this.hasMoved ? pick.activeItems[0] : start;
      pick.items = items;
      if (active && items.includes(active) && !pick.value) {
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
