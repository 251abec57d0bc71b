// Starts `drift lsp`, and gives its commands on variants a menu.

import { ExtensionContext, QuickPickItem, StatusBarAlignment, StatusBarItem, Uri, commands, window, workspace } from "vscode";
import { LanguageClient, Middleware } from "vscode-languageclient/node";

/** What `drift.listShaders` says of one shader. */
interface Shader {
  name: string;
  features: { name: string; values: string[] }[];
  picked: string | null;
}

/** Where the server puts a variant's composed text. No manifest has such a file. */
const COMPOSED = /\/drift-variants[^/]*\/[^/]+$/;

let client: LanguageClient | undefined;
let status: StatusBarItem;
/** The last file of a project that was edited. A composed text stands for it. */
let source: Uri | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  status = window.createStatusBarItem(StatusBarAlignment.Right);
  status.command = "drift.pick";
  const register = (name: string, action: () => Promise<unknown>) =>
    commands.registerCommand(name, async () => {
      await action().catch((error: Error) => void window.showErrorMessage(`drift: ${error.message}`));
      await showStatus();
    });
  context.subscriptions.push(
    status,
    register("drift.pick", pickVariant),
    register("drift.clear", () => execute("drift.clearVariant")),
    register("drift.show", () => execute("drift.showVariant")),
    register("drift.restart", start),
    window.onDidChangeActiveTextEditor(() => showStatus()),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("drift.path") && start()),
  );
  await start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}

async function start(): Promise<void> {
  await deactivate();
  const command = workspace.getConfiguration("drift").get("path", "drift");
  const modules = ["file", "untitled"].flatMap((scheme) => ["wgsl", "wesl"].map((language) => ({ scheme, language })));
  const documentSelector = [...modules, { scheme: "file", pattern: "**/drift.toml" }];
  const middleware: Middleware = {
    // Code actions pick variants too, and go straight to the server.
    executeCommand: (name, args, next) => Promise.resolve(next(name, args)).finally(showStatus),
  };
  client = new LanguageClient("drift", "drift", { command, args: ["lsp"] }, { documentSelector, middleware });
  await client.start().catch(() => {
    void window.showErrorMessage(`Cannot run \`${command} lsp\`. Install drift, or give its path in the setting drift.path.`);
  });
  await showStatus();
}

/** Runs one of the server's commands on the project of the file that is being edited. */
async function execute<T>(command: string, argument: object = {}): Promise<T> {
  const active = window.activeTextEditor?.document.uri;
  const file = active && COMPOSED.test(active.path) ? source : active;
  if (!client?.isRunning()) throw new Error("the server is not running");
  if (!file) throw new Error("open a shader first");
  const uri = client.code2ProtocolConverter.asUri(file);
  const result = await client.sendRequest<T>("workspace/executeCommand", { command, arguments: [{ uri, ...argument }] });
  source = file;
  return result;
}

async function showStatus(): Promise<void> {
  const shaders = await execute<Shader[]>("drift.listShaders").catch(() => []);
  const picked = shaders.find((shader) => shader.picked !== null);
  status.text = picked ? `${picked.name}: ${picked.picked}` : "drift: all variants";
  if (shaders.length > 0) status.show();
  else status.hide();
}

async function pickVariant(): Promise<void> {
  const shaders = await execute<Shader[]>("drift.listShaders");
  if (shaders.length === 0) throw new Error("no drift.toml with a shader has this file");
  const choices = shaders.map((shader) => ({ label: shader.name, shader }));
  const shader = (choices.length === 1 ? choices[0] : await window.showQuickPick(choices, { title: "Shader" }))?.shader;
  if (!shader) return;

  // Each entry is a part of a key: a flag that is on, or a value other than the default.
  const current = shader.picked?.split(",") ?? [];
  const parts = shader.features.flatMap(({ name, values }) =>
    values.slice(1).map((value): QuickPickItem => {
      const label = value === "true" ? name : `${name}=${value}`;
      return { label, picked: current.includes(label) };
    }),
  );
  const title = `Features of ${shader.name} that differ from their defaults`;
  const chosen = parts.length > 0 ? await window.showQuickPick(parts, { title, canPickMany: true }) : [];
  if (!chosen) return;
  await execute("drift.pickVariant", { shader: shader.name, key: chosen.map((part) => part.label).join(",") || "default" });
}
