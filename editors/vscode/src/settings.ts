import * as vscode from "vscode";
import { flash, t } from "./messages";
import model from "./model.json";

/** A user-level value. Neither a default nor anything from the workspace. */
export function userValue(name: string, section = "lspSearch"): unknown {
  return vscode.workspace.getConfiguration(section).inspect(name)?.globalValue;
}

export function userText(name: string, section?: string): string | undefined {
  const value = userValue(name, section);
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function proxy(): string | undefined {
  return userText("proxy") ?? userText("proxy", "http");
}

/** What the user set for the server, keys included. */
export async function serverSettings(secrets: vscode.SecretStorage): Promise<Record<string, unknown>> {
  const configuration = vscode.workspace.getConfiguration("lspSearch");
  const settings: Record<string, unknown> = {};
  for (const name of model.settings) {
    const fromWorkspace = model.workspace.includes(name) ? configuration.inspect(name)?.workspaceValue : null;
    const value = fromWorkspace ?? userValue(name);
    settings[name] = value === null || value === "" ? undefined : value;
  }
  settings.proxy = proxy();
  await Promise.all(model.keys.map(async ({ name }) => (settings[name] = await secrets.get(name))));
  return settings;
}

export async function setKey(secrets: vscode.SecretStorage): Promise<void> {
  const items = model.keys.map(async ({ name, description }) => ({
    label: name,
    description: (await secrets.get(name)) ? `$(check) ${t("stored")}` : "",
    detail: t(description),
  }));
  const key = await vscode.window.showQuickPick(Promise.all(items), { title: t("Set a key") });
  if (!key) {
    return;
  }
  const value = await vscode.window.showInputBox({
    title: key.label,
    prompt: t("It is kept in the editor's secret storage. Leave it empty to remove the key."),
    password: true,
    ignoreFocusOut: true,
  });
  if (value?.trim()) {
    await secrets.store(key.label, value.trim());
    flash(t("The key is stored."));
  } else if (value !== undefined) {
    await secrets.delete(key.label);
    flash(t("The key is removed."));
  }
}
