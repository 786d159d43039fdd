// What the extension and its webview say to each other.
import type { Step } from "./protocol";

export interface ToView {
  /** Names the page, so that the view knows an update from a new page and can return to its place. */
  page: number;
  bar: string;
  /** Absent when only the bar has changed. */
  html?: string;
  line?: number;
}

export interface FromView {
  action: string;
  url?: string;
  site?: string;
  code?: string;
  step?: Step["action"];
}
