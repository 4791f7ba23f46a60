import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { createClient } from "./client";
import { StatusItem } from "./status";

let client: LanguageClient | undefined;
// Steps take turns, so that quick changes of settings leave one server.
let queue = Promise.resolve();

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("sysm");
  const status = new StatusItem();
  const enqueue = (step: () => Promise<void>) => {
    queue = queue.then(step).catch((error: unknown) => {
      log.appendLine(String(error));
    });
  };
  const restart = () => {
    enqueue(stop);
    enqueue(() => start(log, status));
  };
  context.subscriptions.push(
    log,
    status,
    vscode.commands.registerCommand("sysm.restart", restart),
    vscode.commands.registerCommand("sysm.showStatus", () => status.explain()),
    vscode.commands.registerCommand("sysm.openPathSetting", openPathSetting),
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

async function start(log: vscode.OutputChannel, status: StatusItem): Promise<void> {
  const command = program();
  const wantsCpp = settings().get<boolean>("cpp") ?? true;
  status.reset(wantsCpp);
  try {
    await promisify(execFile)(command, ["lsp", "--help"], { timeout: 10_000 });
  } catch (error) {
    log.appendLine(String(error));
    const problem =
      (error as NodeJS.ErrnoException).code === "ENOENT"
        ? `Cannot find the program "${command}".`
        : `Cannot run "${command} lsp"; the sysm output channel says why.`;
    status.stopped({
      state: "error",
      text: "not running",
      detail: `${problem} Install sysm, or set sysm.path.`,
      remedy: { title: "Open Settings", command: "sysm.openPathSetting" },
    });
    // Not awaited: an unanswered message would hold up the next restart.
    void status.explain();
    return;
  }
  // A C++ project's flags and settings choose files to read and a cache to write, so they need trust.
  client = createClient(command, wantsCpp && vscode.workspace.isTrusted, log, () => queue);
  status.follow(client);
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

/** The path belongs to the machine that runs the program, so a remote window's user settings don't have it. */
async function openPathSetting(): Promise<void> {
  const command = vscode.env.remoteName ? "workbench.action.openRemoteSettings" : "workbench.action.openSettings";
  await vscode.commands.executeCommand(command, { query: "@id:sysm.path" });
}
