// Finds and starts programs, never one that belongs to the workspace or its environment.
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

export const WINDOWS = process.platform === "win32";

function real(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch {
    return file;
  }
}

function contains(folder: string, file: string): boolean {
  const relative = path.relative(real(folder), real(file));
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

function isOutsideProjects(file: string): boolean {
  const { VIRTUAL_ENV, CONDA_PREFIX, CONDA_DEFAULT_ENV } = process.env;
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  // The home folder is not a project: the user's own tools live in it.
  return ![...folders, VIRTUAL_ENV, CONDA_DEFAULT_ENV === "base" ? undefined : CONDA_PREFIX].some(
    (folder) => folder && !contains(folder, os.homedir()) && contains(folder, file),
  );
}

function searchFolders(): string[] {
  const whereUvInstalls = path.join(os.homedir(), ".local", "bin");
  const entries = [...(process.env.PATH ?? "").split(path.delimiter), whereUvInstalls];
  return entries.filter((entry) => path.isAbsolute(entry) && isOutsideProjects(entry));
}

/** PATH without the project's folders. */
export function searchPath(): string {
  return searchFolders().join(path.delimiter);
}

export function isExecutable(file: string): boolean {
  try {
    if (WINDOWS) {
      // Python is often an alias in WindowsApps, which runs though every call that follows it fails.
      return !fs.lstatSync(file).isDirectory();
    }
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Every program of one of these names, in the order of PATH. */
export function findPrograms(...names: string[]): string[] {
  return searchFolders()
    .flatMap((entry) => names.map((name) => path.join(entry, WINDOWS ? `${name}.exe` : name)))
    .filter((file) => isExecutable(file) && isOutsideProjects(file));
}

/** How to start a child, in a folder of our own, so that it can neither import nor run the project's code. */
export function isolation(folder: string): { cwd: string; env: NodeJS.ProcessEnv } {
  fs.mkdirSync(folder, { recursive: true });
  const kept = Object.entries(process.env).filter(([name]) => !/^(PYTHON)?PATH$|^PYTHONHOME$/i.test(name));
  return { cwd: folder, env: { ...Object.fromEntries(kept), PATH: searchPath() } };
}
