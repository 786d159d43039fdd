// Rates sites, lists the ratings, and takes them back.
import * as vscode from "vscode";
import { flash, plain, t } from "./messages";
import type { Server } from "./server";

export function ratingNames(): Record<string, string> {
  return { high: t("high trust"), medium: t("medium trust"), low: t("low trust"), block: t("blocked") };
}

export class Ratings {
  /** What each rating replaced, the latest last. */
  private earlier: { host: string; rating: string }[] = [];

  constructor(
    private readonly server: Server,
    private readonly onChange: () => void,
  ) {}

  async rate(given: string, rating: string): Promise<void> {
    const reply = await this.server.execute("rateSite", { host: given, rating });
    if (!reply) {
      return;
    }
    const { host, previous } = reply;
    const before = { host, rating: previous };
    this.earlier.push(before);
    this.onChange();
    const text = `${host}: ${ratingNames()[rating] ?? t("no longer rated")}`;
    void vscode.window
      .showInformationMessage(plain(text), t("Undo"))
      .then((undo) => (undo ? this.undo(before) : undefined));
  }

  async undo(before = this.earlier.at(-1)): Promise<void> {
    if (!before) {
      return flash(t("There is no rating to undo."));
    }
    this.earlier = this.earlier.filter((other) => other !== before);
    await this.server.execute("rateSite", { ...before, show: "document" });
    this.onChange();
  }

  async list(): Promise<void> {
    const ratings = (await this.server.execute("ratings", {}))?.ratings;
    if (ratings?.length === 0) {
      flash(t("You have rated no site."));
    } else if (ratings) {
      const items = ratings.map(({ host, rating }) => ({
        label: plain(host),
        description: ratingNames()[rating],
        host,
      }));
      const picked = await vscode.window.showQuickPick(items, { title: t("Take a rating back") });
      await (picked && this.rate(picked.host, "none"));
    }
  }
}
