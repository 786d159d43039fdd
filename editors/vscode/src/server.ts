// The life of the one server process: found, started, configured and restarted.
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { PrivateServer } from "./install";
import { describe, flash, plain, t, warn } from "./messages";
import { findPrograms, isExecutable, isolation } from "./programs";
import type { Arguments, Replies, SearchReply } from "./protocol";
import { serverSettings, userText, userValue } from "./settings";

class Client extends lsp.LanguageClient {
  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { lspSearch: true };
  }
}

function showMessage({ type, message }: lsp.ShowMessageParams): void {
  if (type === lsp.MessageType.Error || type === lsp.MessageType.Warning) {
    warn(message);
  } else {
    void vscode.window.showInformationMessage(plain(message));
  }
}

export class Server {
  readonly log = vscode.window.createOutputChannel("LSP Search", { log: true });
  private readonly updates = new vscode.EventEmitter<SearchReply>();
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onUpdate = this.updates.event;
  /** Fires when the server starts or stops, or gets new settings. */
  readonly onChange = this.changes.event;
  /** Set before the server starts. */
  middleware: lsp.Middleware = {};

  private readonly privateServer: PrivateServer;
  private client?: Client;
  private starting?: Promise<void>;
  private settings?: Promise<unknown>;
  private sending?: Promise<void>;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.privateServer = new PrivateServer(context, this.log);
    context.subscriptions.push(
      this.log,
      context.secrets.onDidChange(() => this.settingsChanged()),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration("lspSearch") || change.affectsConfiguration("http.proxy")) {
          this.settingsChanged();
        }
        if (change.affectsConfiguration("lspSearch.executable")) {
          void this.restart();
        }
      }),
    );
  }

  get isRunning(): boolean {
    return this.client?.isRunning() ?? false;
  }

  /** Starts the server if it is there, upgrading a private one first. */
  start(): Promise<void> {
    return this.once(async () => {
      const { executable, wasInstalled } = this.privateServer;
      if (wasInstalled && !executable && !userText("executable") && !userValue("offline")) {
        await this.privateServer.install();
      }
      await this.launch();
    });
  }

  async restart(): Promise<void> {
    await this.starting;
    await this.stop();
    await this.start();
  }

  async install(): Promise<void> {
    await this.starting;
    await this.once(async () => {
      if (this.privateServer.executable ?? (await this.privateServer.install())) {
        await this.launch();
      }
    });
  }

  /** Asks whether to install the server, if there is none to be found. */
  async offerInstall(): Promise<void> {
    const question = t("LSP Search needs its server. Install it into a private environment?");
    const isMissing = !userText("executable") && !this.executable();
    if (isMissing && (await vscode.window.showInformationMessage(question, t("Install")))) {
      await this.install();
    }
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => this.log.warn(describe(error)));
  }

  /** Gives nothing when the command failed or was cancelled. The user has then been told why. */
  async execute<Name extends keyof Replies>(
    name: Name,
    args: Arguments,
    token?: vscode.CancellationToken,
  ): Promise<Replies[Name] | undefined> {
    const client = await this.ensureRunning();
    const params = { command: `lspSearch.${name}`, arguments: [{ show: "none", ...args }] };
    try {
      await client?.start(); // it may be restarting after a crash
      await this.sendSettings();
      return (await client?.sendRequest(lsp.ExecuteCommandRequest.type, params, token)) as Replies[Name];
    } catch (error) {
      this.log.debug(`${params.command}: ${describe(error)}`);
      if (error instanceof lsp.ResponseError && error.code === lsp.ErrorCodes.PendingResponseRejected) {
        flash(t("The server stopped before it answered. Try again."));
      }
      return undefined;
    }
  }

  /** One of the server's documents, for when a script and not this extension sent the command. */
  async read(uri: string): Promise<Replies["fetch"] | undefined> {
    const client = await this.ensureRunning();
    const content = await client?.sendRequest(lsp.TextDocumentContentRequest.type, { uri });
    const outline = await client?.sendRequest<Replies["fetch"]["outline"]>("lspSearch/outline", { uri });
    return content && outline && { uri, markdown: content.text, outline };
  }

  /** Starts or installs the server if need be. Gives nothing if there still is none. */
  async ensureRunning(): Promise<lsp.LanguageClient | undefined> {
    await this.starting;
    if (!this.client || this.client.state === lsp.State.Stopped) {
      await this.once(() => this.launch());
      await this.offerInstall();
    }
    return this.client;
  }

  private once(work: () => Promise<void>): Promise<void> {
    return (this.starting ??= work().finally(() => (this.starting = undefined)));
  }

  executable(): string | undefined {
    const chosen = userText("executable")?.replace(/^~(?=[/\\])/, () => os.homedir());
    if (chosen) {
      return path.isAbsolute(chosen) ? [chosen].find(isExecutable) : findPrograms(chosen)[0];
    }
    return this.privateServer.executable ?? findPrograms("lsp-search")[0];
  }

  private async launch(): Promise<void> {
    await this.stop();
    const [command, chosen] = [this.executable(), userText("executable")];
    if (command) {
      this.client = this.createClient(command);
      await this.client.start().catch(() => this.stop()); // the client has shown the cause
    } else if (chosen) {
      warn(t("The setting lspSearch.executable names {path}, which cannot be run.", { path: chosen }));
    }
    this.changes.fire();
  }

  private createClient(command: string): Client {
    const executable = { command, args: ["serve"], options: isolation(this.privateServer.folder) };
    const client = new Client("lspSearch", "LSP Search", executable, {
      // The loosest match puts our hover and quick fixes below those of the language's own server.
      documentSelector: [{ language: "*" }],
      outputChannel: this.log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      middleware: {
        ...this.middleware,
        workspace: { configuration: ({ items }) => Promise.all(items.map(() => this.currentSettings())) },
      },
    });
    client.onNotification("lspSearch/update", (reply: SearchReply) => this.updates.fire(reply));
    client.onNotification(lsp.ShowMessageNotification.type, showMessage);
    client.onDidChangeState(() => this.settingsChanged());
    return client;
  }

  private currentSettings(): Promise<unknown> {
    return (this.settings ??= serverSettings(this.context.secrets));
  }

  private settingsChanged(): void {
    this.settings = this.sending = undefined;
    const changed = () => this.changes.fire();
    this.sendSettings().then(changed, changed); // it fails only when the server has just stopped
  }

  /** Every command waits for this, so that none runs under older privacy settings. */
  private sendSettings(): Promise<void> {
    const send = async (client: Client) => {
      const settings = { lspSearch: await this.currentSettings() };
      await client.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings });
    };
    return this.client?.isRunning() ? (this.sending ??= send(this.client)) : Promise.resolve();
  }
}
