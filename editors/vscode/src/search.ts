import * as vscode from "vscode";
import type { Arguments, SearchReply } from "./protocol";
import type { Server } from "./server";

let searches = 0;

/** One search, whose results arrive over time. */
export class Search {
  reply?: SearchReply;
  isOver = false;
  /** The command's reply, before which the results may still be few. It has also come as an update. */
  readonly replied: Promise<unknown>;

  private readonly changes = new vscode.EventEmitter<void>();
  readonly onChange = this.changes.event;
  private readonly request = new vscode.CancellationTokenSource();
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly server: Server,
    readonly args: Arguments,
  ) {
    const tag = String(++searches);
    this.listeners = vscode.Disposable.from(
      server.onUpdate((reply) => reply.tag === tag && this.take(reply)),
      server.onChange(() => this.reply && !server.isRunning && this.finish()),
    );
    this.replied = server
      .execute("search", { ...args, tag }, this.request.token)
      .then((reply) => reply ?? this.finish());
  }

  /** Or its end, if there are none. */
  firstResults(): Promise<void> {
    return new Promise((resolve) =>
      this.onChange(() => (this.reply?.results[0] ?? this.isOver) && resolve()),
    );
  }

  cancel(): void {
    if (!this.isOver) {
      this.request.cancel();
      if (this.reply) {
        void this.server.execute("cancel", { id: this.reply.id });
      }
      this.finish();
    }
  }

  private take(reply: SearchReply): void {
    if (!this.isOver) {
      this.reply = reply;
      if (reply.done) {
        this.finish();
      } else {
        this.changes.fire();
      }
    }
  }

  private finish(): void {
    this.isOver = true;
    this.listeners.dispose();
    this.changes.fire();
  }
}
