import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { DocumentFormattingRequest, LanguageClient, type StaticFeature } from "vscode-languageclient/node";

const SYSM = { language: "sysm" };
const CPP = { language: "cpp", scheme: "file" };

let client: LanguageClient | undefined;
// Steps take turns, so that quick changes of settings leave one server.
let queue = Promise.resolve();

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("sysm");
  const enqueue = (step: () => Promise<void>) => {
    queue = queue.then(step).catch((error: unknown) => {
      log.appendLine(String(error));
    });
  };
  const restart = () => {
    enqueue(stop);
    enqueue(() => start(log));
  };
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("sysm.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("sysm.path") || change.affectsConfiguration("sysm.cpp")) restart();
    }),
  );
  restart();
}

export function deactivate(): Promise<void> {
  return queue.then(stop);
}

function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("sysm");
}

async function start(log: vscode.OutputChannel): Promise<void> {
  const command = program();
  try {
    await promisify(execFile)(command, ["lsp", "--help"], { timeout: 10_000 });
  } catch (error) {
    log.appendLine(String(error));
    // Not awaited: an unanswered message would hold up the next restart.
    void explainFailure(command, error as NodeJS.ErrnoException);
    return;
  }

  // A C++ project's compile flags can load code, so they need trust.
  const cpp = settings().get<boolean>("cpp") && vscode.workspace.isTrusted;
  const created: LanguageClient = new LanguageClient(
    "sysm",
    "sysm",
    { command, args: ["lsp"] },
    {
      documentSelector: cpp ? [SYSM, CPP] : [SYSM],
      initializationOptions: () => ({ inlayHints: settings().get("inlayHints") }),
      outputChannel: log,
      middleware: {
        workspace: {
          // The server subscribes to the settings, but a change to them may be about to stop it.
          async didChangeConfiguration(sections, next) {
            await queue;
            if (created.isRunning()) await next(sections);
          },
        },
      },
    },
  );
  client = created;
  client.registerFeature(formatOnlySysm(client));
  await client.start();
}

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  // A server that has crashed cannot stop cleanly, and must not prevent the next start.
  await old?.dispose().catch(() => undefined);
}

function program(): string {
  const setting = settings().get<string>("path")?.trim() || "sysm";
  if (setting.startsWith("~/")) return path.join(homedir(), setting.slice(2));
  if (path.basename(setting) === setting) return setting;
  // An untrusted folder must not supply the program.
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0] : undefined;
  return path.resolve(folder?.uri.fsPath ?? homedir(), setting);
}

async function explainFailure(command: string, error: NodeJS.ErrnoException): Promise<void> {
  const problem =
    error.code === "ENOENT"
      ? `Cannot find the program "${command}".`
      : `Cannot run "${command} lsp"; the sysm output channel says why.`;
  const advice = 'Run "make install" in the sysm source folder, or set sysm.path.';
  if (await vscode.window.showErrorMessage(`${problem} ${advice}`, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "sysm.path");
  }
}

/** With a second formatter for C++, VS Code would stop formatting until the user picks one. */
function formatOnlySysm(client: LanguageClient): StaticFeature {
  let offered = false;
  return {
    fillClientCapabilities: () => undefined,
    preInitialize(capabilities) {
      offered = Boolean(capabilities.documentFormattingProvider);
      capabilities.documentFormattingProvider = false;
    },
    initialize() {
      if (!offered) return;
      const registerOptions = { documentSelector: [SYSM] };
      client.getFeature(DocumentFormattingRequest.method).register({ id: "sysm.format", registerOptions });
    },
    getState: () => ({ kind: "static" }),
    clear: () => undefined,
  };
}
