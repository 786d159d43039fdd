// The private server: the wheel that this extension carries, in an environment of our own.
import { spawn } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { describe, plain, t } from "./messages";
import { findPrograms, isExecutable, isolation, WINDOWS } from "./programs";
import { proxy } from "./settings";

const PYTHONS = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "py"];
const VERSION = "import ensurepip, sys; assert sys.version_info >= (3, 11); print(sys.version)";
const FOR_UV = ">=3.11,<3.15"; // every dependency has wheels for these
const [ALL_EXTRAS, NEEDED_EXTRAS] = ["[mcp,semantic]", "[mcp]"];
const GET_UV = WINDOWS
  ? 'powershell -ExecutionPolicy ByPass -c "irm https://astral.sh/uv/install.ps1 | iex"'
  : "curl -LsSf https://astral.sh/uv/install.sh | sh";

type Command = [string, ...string[]];
type Run = (command: Command) => Promise<{ ok: boolean; output: string }>;

interface Attempt {
  create: Command;
  /** Installs what is appended. */
  install: Command;
  /** To try in turn. */
  extras: string[];
}

function program(environment: string, name: string): string {
  return WINDOWS ? path.join(environment, "Scripts", `${name}.exe`) : path.join(environment, "bin", name);
}

function isReady(environment: string): boolean {
  return fs.existsSync(path.join(environment, "ready"));
}

function lastLine(text: string): string {
  return text.trim().split("\n").at(-1) ?? "";
}

/** An installer's last lines are general advice. What went wrong comes earlier. */
function cause(output: string): string {
  const patterns = [/connection broken by (.+)/, /ERROR: (.+)/, /^[^]*cause(?:d by)?: (.+)/i, /error: (.+)/];
  return patterns.map((pattern) => pattern.exec(output)?.[1]).find(Boolean) ?? lastLine(output);
}

export class PrivateServer {
  readonly folder: string;
  private readonly wheel: string;
  /** Begins the name of each environment that was built from this very wheel. */
  private readonly prefix: string;

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const described = fs.readFileSync(context.asAbsolutePath("dist/wheel.json"), "utf8");
    const { name, digest } = JSON.parse(described) as { name: string; digest: string };
    this.folder = context.globalStorageUri.fsPath;
    this.wheel = context.asAbsolutePath(path.join("dist", name));
    this.prefix = path.join(this.folder, `server-${digest}-`);
  }

  /** Whether the user has had one installed, even by an older version of this extension. */
  get wasInstalled(): boolean {
    return this.environments().some(isReady);
  }

  get executable(): string | undefined {
    // The interpreter is a link, which dangles once the system's Python has been replaced.
    const current = this.environments().find(
      (folder) =>
        folder.startsWith(this.prefix) && isReady(folder) && isExecutable(program(folder, "python")),
    );
    return current && program(current, "lsp-search");
  }

  async install(): Promise<boolean> {
    const location = vscode.ProgressLocation.Notification;
    return vscode.window.withProgress(
      { location, title: t("Installing lsp-search"), cancellable: true },
      async (progress, token) => {
        const aborter = new AbortController();
        token.onCancellationRequested(() => aborter.abort());
        const report = (line: string) => progress.report({ message: plain(line.slice(0, 80)) });
        try {
          return await this.build((command) => this.run(command, report, aborter.signal));
        } catch (error) {
          if (!token.isCancellationRequested) {
            void this.explain(error);
          }
          return false;
        }
      },
    );
  }

  private environments(): string[] {
    const names = fs.existsSync(this.folder) ? fs.readdirSync(this.folder) : [];
    return names.filter((name) => name.startsWith("server-")).map((name) => path.join(this.folder, name));
  }

  private async build(run: Run): Promise<boolean> {
    const environment = `${this.prefix}${Date.now().toString(36)}-${process.pid}`;
    const attempts = await this.attempts(environment, run);
    if (attempts.length === 0) {
      void offerUv();
      return false;
    }
    try {
      await this.tryInTurn(environment, attempts, run);
    } catch (error) {
      await this.remove(environment);
      throw error;
    }
    // One of this wheel that is not ready may be another window's work in progress.
    const outdated = this.environments().filter((folder) => !folder.startsWith(this.prefix));
    fs.writeFileSync(path.join(environment, "ready"), "");
    await Promise.all(outdated.map((folder) => this.remove(folder)));
    return true;
  }

  private async remove(environment: string): Promise<void> {
    // Windows refuses while another window runs the old server. The next upgrade tries again.
    await fs.promises.rm(environment, { recursive: true, force: true }).catch((error: unknown) => {
      this.log.warn(describe(error));
    });
  }

  /**
   * The ways to install, best first. A Python that is newer than some dependency's wheels fails quickly, and
   * the next is tried. Only the last way may need a compiler.
   */
  private async attempts(environment: string, run: Run): Promise<Attempt[]> {
    const python = program(environment, "python");
    const ways = new Map<string, Omit<Attempt, "extras">>();
    for (const candidate of findPrograms(...PYTHONS)) {
      const { ok, output: version } = await run([candidate, "-I", "-c", VERSION]);
      if (ok && !ways.has(version)) {
        ways.set(version, {
          create: [candidate, "-I", "-m", "venv", environment],
          install: [python, "-I", "-m", "pip", "install", "--no-input", "--prefer-binary"],
        });
      }
    }
    const [uv] = findPrograms("uv");
    if (uv) {
      ways.set(uv, {
        create: [uv, "venv", "--no-project", "--python", FOR_UV, environment],
        install: [uv, "pip", "install", "--compile-bytecode", "--python", python],
      });
    }
    const withWheels = [...ways.values()].map(({ create, install }): Attempt => ({
      create,
      install: [...install, "--only-binary", ":all:"],
      extras: [ALL_EXTRAS, NEEDED_EXTRAS],
    }));
    const [first] = ways.values();
    return first ? [...withWheels, { ...first, extras: [NEEDED_EXTRAS] }] : [];
  }

  private async tryInTurn(environment: string, attempts: Attempt[], run: Run): Promise<void> {
    let last = { ok: false, output: "" };
    for (const { create, install, extras } of attempts) {
      await this.remove(environment);
      last = await run(create);
      for (const wanted of last.ok ? extras : []) {
        last = await run([...install, this.wheel + wanted]);
        if (last.ok) {
          return;
        } else if (/connection broken|Failed to fetch/.test(last.output)) {
          throw new Error(cause(last.output)); // no other way would do better
        }
      }
    }
    throw new Error(cause(last.output));
  }

  private run(
    [file, ...args]: Command,
    report: (line: string) => void,
    signal: AbortSignal,
  ): ReturnType<Run> {
    const { cwd, env } = isolation(this.folder);
    Object.assign(env, { VIRTUAL_ENV: undefined, CONDA_PREFIX: undefined, UV_SYSTEM_CERTS: "1" });
    env.HTTPS_PROXY = proxy() ?? env.HTTPS_PROXY;
    this.log.info([file, ...args].join(" "));
    return new Promise((resolve, reject) => {
      const child = spawn(file, args, { cwd, env, signal, windowsHide: true });
      let output = "";
      for (const stream of [child.stdout, child.stderr]) {
        stream.setEncoding("utf8").on("data", (text: string) => {
          output += text;
          this.log.info(text.trimEnd());
          report(lastLine(text));
        });
      }
      child.on("error", (error) =>
        signal.aborted ? reject(error) : resolve({ ok: false, output: error.message }),
      );
      child.on("close", (code) => resolve({ ok: code === 0, output }));
    });
  }

  private async explain(error: unknown): Promise<void> {
    const text = t("The server could not be installed: {cause}", { cause: describe(error) });
    if (await vscode.window.showErrorMessage(plain(text), t("Show Log"))) {
      this.log.show();
    }
  }
}

async function offerUv(): Promise<void> {
  const text = t("The server needs Python 3.11 or newer, or uv. This line installs uv: {line}", {
    line: GET_UV,
  });
  if (await vscode.window.showErrorMessage(text, t("Copy the Line"))) {
    await vscode.env.clipboard.writeText(GET_UV);
  }
}
