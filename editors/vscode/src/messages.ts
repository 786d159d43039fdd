import * as vscode from "vscode";
import chinese from "../locales/zh-cn.json";

// Kept, because reading a setting is slow and a list of results has hundreds of messages.
let language: string | undefined;
vscode.workspace.onDidChangeConfiguration(() => (language = undefined));

export function locale(): "en" | "zh-CN" {
  language ??=
    vscode.workspace.getConfiguration("lspSearch").inspect<string>("locale")?.globalValue ??
    vscode.env.language;
  return language.startsWith("zh") ? "zh-CN" : "en";
}

/** Translates a message. The template must be a literal, so that a test can check the catalogue. */
export function t(template: string, values: Record<string, string | number> = {}): string {
  const catalogue: Record<string, string> = locale() === "zh-CN" ? chinese : {};
  return (catalogue[template] ?? template).replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
}

/** Outside text for a label or a notification, where `$(name)` would be an icon and `[a](b)` a link. */
export function plain(text: string): string {
  return text.replace(/([$\]])\(/g, "$1\u200b(");
}

export function warn(text: string): void {
  void vscode.window.showWarningMessage(plain(text));
}

/** Confirms a small action without a notification. */
export function flash(text: string): void {
  vscode.window.setStatusBarMessage(plain(text), 3000);
}

export function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
