// Where the user is in their code. It decides the stack, and it is where code is inserted.
import * as vscode from "vscode";
import type { Arguments } from "./protocol";

/** Where package managers and language installers keep other people's code. */
const DEPENDENCY_FOLDER =
  /\/(?:(?:site|dist)-packages|node_modules|lib\/python3[\d.]*|\.cargo\/registry|\.rustup|pkg\/mod)\//;

const openedSources = new Set<string>();
let last: vscode.TextEditor | undefined;
let lastOwn: vscode.TextEditor | undefined;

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

function isOwn({ document }: vscode.TextEditor): boolean {
  const { path } = document.uri;
  return isCode(document) && !DEPENDENCY_FOLDER.test(path) && !openedSources.has(path.toLowerCase());
}

/** The last editor with a file of the user's own, even if a dependency's source now hides it. */
export function ownEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  lastOwn = [activeTextEditor, lastOwn, ...visibleTextEditors].find(
    (editor) => editor && !editor.document.isClosed && isOwn(editor),
  );
  return lastOwn;
}

export function watchOwnEditor(): vscode.Disposable {
  ownEditor();
  return vscode.window.onDidChangeActiveTextEditor(ownEditor);
}

/** Opens an installed package's source where the user's code is. */
export async function openSource(source: { uri: string; line: number }): Promise<void> {
  const uri = vscode.Uri.parse(source.uri);
  // An editable package in the workspace is the user's own.
  if (!vscode.workspace.getWorkspaceFolder(uri)) {
    openedSources.add(uri.path.toLowerCase());
  }
  const selection = new vscode.Range(source.line, 0, source.line, 0);
  // A preview would take the tab of the user's file, if that is a preview too.
  await vscode.window.showTextDocument(uri, {
    selection,
    viewColumn: codeEditor()?.viewColumn,
    preview: false,
  });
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
