// Where the user is in their code. It decides the stack, and it is where code is inserted.
import * as vscode from "vscode";
import type { Arguments } from "./protocol";

let last: vscode.TextEditor | undefined;

/** Not an output channel, a commit message box, a diff's old side or the like. */
export function isCode(document: vscode.TextDocument): boolean {
  return ["file", "untitled", "vscode-notebook-cell"].includes(document.uri.scheme);
}

/** The active editor, or from our panel or the terminal the one that the user came from. */
export function codeEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  last = [activeTextEditor, last, ...visibleTextEditors].find(
    (editor) => editor && !editor.document.isClosed && isCode(editor.document),
  );
  return last;
}

export function here(): Arguments {
  const editor = codeEditor();
  if (!editor) {
    return { uri: vscode.workspace.workspaceFolders?.[0]?.uri.toString() };
  }
  const { line, character } = editor.selection.active;
  return { uri: editor.document.uri.toString(), position: { line, character } };
}

export function selectedText(): string | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.getText(editor.selection).trim() || undefined;
}

export function urlAtCursor(): string | undefined {
  const editor = vscode.window.activeTextEditor;
  const url = /https?:\/\/(?:[^\s<>"'`()]|\([^\s()]*\))+(?<![.,;:\]])/;
  const range = editor?.document.getWordRangeAtPosition(editor.selection.active, url);
  return range && editor?.document.getText(range);
}

/** Whoever reported it: the one under the cursor, or else the most severe on its line. */
export function diagnosticAtCursor(): Arguments | undefined {
  const editor = codeEditor();
  if (!editor) {
    return undefined;
  }
  const cursor = editor.selection.active;
  const rank = ({ range, severity }: vscode.Diagnostic) => (range.contains(cursor) ? 0 : 10) + severity;
  const [found] = vscode.languages
    .getDiagnostics(editor.document.uri)
    .filter(({ range }) => range.start.line <= cursor.line && cursor.line <= range.end.line)
    .sort((a, b) => rank(a) - rank(b));
  const code = typeof found?.code === "object" ? found.code.value : found?.code;
  return found && { message: found.message, source: found.source, code };
}

/** The editor offers no other way to read it than through the clipboard. */
export async function terminalSelection(): Promise<string> {
  const { clipboard } = vscode.env;
  const saved = await clipboard.readText();
  try {
    await clipboard.writeText("");
    await vscode.commands.executeCommand("workbench.action.terminal.copySelection");
    return await clipboard.readText();
  } finally {
    await clipboard.writeText(saved);
  }
}

/** Puts code at the cursor, on a line of its own if the cursor's has text. */
export async function insertCode(code: string): Promise<boolean> {
  const origin = codeEditor();
  if (!origin) {
    return false;
  }
  const editor = await vscode.window.showTextDocument(origin.document, origin.viewColumn);
  const line = editor.document.lineAt(editor.selection.active);
  const text = editor.selection.isEmpty && !line.isEmptyOrWhitespace ? `\n${code}` : code;
  const at = editor.selection.isEmpty ? line.range.end : editor.selection;
  return editor.insertSnippet(new vscode.SnippetString().appendText(text), at); // a snippet is re-indented
}
