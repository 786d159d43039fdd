// Puts a code block into the user's own file, at the cursor, indented for the block that it lands in.
import * as vscode from "vscode";
import { ownEditor } from "./place";

const indentOf = (line: string) => /^\s*/.exec(line)?.[0] ?? "";

/** Of a transcript of Python's prompt, only what was typed. */
function codeLines(code: string): string[] {
  const lines = code.replace(/\n$/, "").split("\n");
  return /^>>> /m.test(code) ? lines.flatMap((line) => /^(?:>>>|\.\.\.) (.*)/.exec(line)?.[1] ?? []) : lines;
}

/** The indentation of a new line that follows this one. */
function indentAfter({ document, options }: vscode.TextEditor, row: number): string {
  const lines = document.getText().split(/\r?\n/);
  const above = lines.slice(0, row + 1).findLast((line) => line.trim()) ?? "";
  const below = indentOf(lines.slice(row + 1).find((line) => line.trim()) ?? "");
  // A gap ends the block above, unless the one below goes on with it.
  let indent = lines[row]?.trim() ? indentOf(above) : "";
  if (/[:{([]\s*$/.test(above)) {
    indent = indentOf(above) + (options.insertSpaces ? " ".repeat(Number(options.tabSize)) : "\t");
  }
  return below.length > indent.length ? below : indent;
}

function indented(lines: string[], indent: string): string {
  const own = (line: string) =>
    indent.includes("\t") ? line.replace(/^ +/, (spaces) => spaces.replaceAll("    ", "\t")) : line;
  return lines.map((line) => line && indent + own(line)).join("\n");
}

/** What to replace, and by what. Code gets lines of its own only where it would otherwise spoil the cursor's. */
function edit(editor: vscode.TextEditor, lines: string[]): [vscode.Range, string] {
  const { selection } = editor;
  const { text, range, lineNumber } = editor.document.lineAt(selection.start);
  const [before, after] = [text.slice(0, selection.start.character), text.slice(selection.start.character)];
  const indent = indentOf(text);
  if (selection.isEmpty && !text.trim()) {
    return [range, indented(lines, text || indentAfter(editor, lineNumber - 1))];
  } else if (!before.trim()) {
    const keepsLine = selection.isEmpty || selection.end.character === 0;
    const rest = selection.isEmpty ? before : "";
    return [selection.with(range.start), indented(lines, indent) + (keepsLine ? `\n${rest}` : "")];
  }
  const isInWord = /\w$/.test(before) && /^\w/.test(after);
  const isAfterStatement = !after.trim() && !/(?:[=([,]\s*|\w )$/.test(before);
  return selection.isEmpty && (isInWord || isAfterStatement)
    ? [range.with(range.end), `\n${indented(lines, indentAfter(editor, lineNumber))}`]
    : [selection, indented(lines, indent).slice(indent.length)];
}

export async function insertCode(code: string): Promise<boolean> {
  const origin = ownEditor();
  if (!origin) {
    return false;
  }
  const { document, viewColumn, selection } = origin;
  const editor = await vscode.window.showTextDocument(document, { viewColumn, selection });
  const [range, text] = edit(editor, codeLines(code));
  const isDone = await editor.edit((builder) => {
    builder.delete(range);
    builder.insert(range.start, text);
  });
  editor.revealRange(editor.selection);
  return isDone;
}
