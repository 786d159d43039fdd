// The rendered view beside the code, and the trail of documents seen in it.
import * as vscode from "vscode";
import { locale, t } from "./messages";
import type { Reply } from "./protocol";
import { renderBar, renderDocument } from "./render";
import type { Search } from "./search";
import type { FromView, ToView } from "./wire";

const MAX_TRAIL = 50;

export interface Page {
  reply: Reply;
  search?: Search;
}

export class Panel {
  private view?: vscode.WebviewPanel;
  private trail: (Page & { id: number })[] = [];
  private pages = 0;
  private activity?: string;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly onMessage: (message: FromView) => void,
  ) {}

  get page(): Page | undefined {
    return this.trail.at(-1);
  }

  get isVisible(): boolean {
    return this.view?.visible ?? false;
  }

  /** Adds a page to the trail without showing it, for the user to go back to. */
  push(page: Page, id = ++this.pages): void {
    const { search } = page;
    const added = { ...page, reply: search?.reply ?? page.reply, id };
    this.trail = [...this.trail.slice(1 - MAX_TRAIL), added];
    search?.onChange(() => search.reply && this.update(search.reply));
  }

  /** Takes a newer reply of a search that is on the trail. */
  update(reply: Reply): void {
    for (const page of this.trail.filter(({ reply: { uri } }) => uri === reply.uri)) {
      page.reply = reply;
    }
    if (this.page?.reply === reply) {
      this.draw();
    }
  }

  show(page: Page, replaces = false): void {
    const replaced = replaces ? this.trail.pop() : undefined;
    // When the same search is made again, the reader keeps their place.
    this.push(page, replaced?.search?.args === page.search?.args ? replaced?.id : undefined);
    this.reveal();
  }

  showDetails(): void {
    const markdown = this.page?.reply.details;
    const outline = { url: null, site: null, browserUrl: null, source: null, results: [], code: [] };
    if (markdown) {
      this.show({ reply: { uri: "", markdown, outline } });
    }
  }

  back(): void {
    if (this.trail.length > 1) {
      this.trail.pop();
      this.draw();
    }
  }

  setActivity(activity: string | undefined): void {
    this.activity = activity;
    this.draw({ barOnly: true });
  }

  reveal(): void {
    if (this.view) {
      this.view.reveal();
      this.draw();
    } else {
      this.view = this.createView(); // it asks to be drawn when it is ready
    }
  }

  private draw({ barOnly } = { barOnly: false }): void {
    const page = this.trail.at(-1);
    if (!this.view || !page) {
      return;
    }
    const { outline, line, browserUrl, details } = page.reply;
    const bar = renderBar(
      { ...outline, browserUrl: outline.browserUrl ?? browserUrl ?? null },
      {
        canGoBack: this.trail.length > 1,
        hasDetails: Boolean(details),
        isSearch: page.search !== undefined,
        activity: this.activity ?? (page.search?.isOver === false ? t("Searching…") : undefined),
      },
    );
    const html = barOnly ? undefined : renderDocument(page.reply);
    void this.view.webview.postMessage({
      page: page.id,
      bar,
      html,
      line: line ?? undefined,
    } satisfies ToView);
  }

  private createView(): vscode.WebviewPanel {
    const files = vscode.Uri.joinPath(this.extension, "dist");
    const view = vscode.window.createWebviewPanel("lspSearch", "LSP Search", vscode.ViewColumn.Beside, {
      enableScripts: true,
      enableFindWidget: true,
      retainContextWhenHidden: true,
      localResourceRoots: [files],
    });
    const { webview } = view;
    const file = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(files, name)).toString();
    const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
    webview.html = `<!DOCTYPE html><html lang="${locale()}"><head><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${policy}">
      <link rel="stylesheet" href="${file("view.css")}"></head>
      <body><header></header><main></main><script src="${file("view.js")}"></script></body></html>`;
    webview.onDidReceiveMessage((message: FromView) =>
      message.action === "ready" ? this.draw() : this.onMessage(message),
    );
    view.onDidDispose(() => {
      this.view = undefined;
      this.onMessage({ action: "closed" });
    });
    return view;
  }
}
