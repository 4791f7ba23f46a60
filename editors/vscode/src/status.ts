// The status bar item, which tells what sysm is doing for the file in the active editor.

import * as vscode from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import { asPlainText } from "./edits";

export interface Status {
  state: "working" | "ready" | "warning" | "error";
  text: string;
  detail: string;
  remedy?: { title: string; command: string };
}

const ICONS = { working: "sync~spin", ready: "check", warning: "warning", error: "error" };

const STARTING: Status = { state: "working", text: "starting", detail: "The sysm server is starting." };
const READY: Status = { state: "ready", text: "ready", detail: "sysm analyses this file as you type." };
const CRASHED: Status = {
  state: "error",
  text: "stopped",
  detail: "The sysm server has stopped; the sysm output channel says why.",
  remedy: { title: "Restart Server", command: "sysm.restart" },
};
const UNTRUSTED: Status = {
  state: "error",
  text: "folder not trusted",
  detail:
    "sysm has not analysed this file: the folder isn't trusted, and its build's flags and settings choose what " +
    "sysm reads and writes. Trust the folder to get hints.",
  remedy: { title: "Manage Trust", command: "workbench.trust.manage" },
};

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("sysm.status", vscode.StatusBarAlignment.Right);
  private readonly problems = vscode.languages.createDiagnosticCollection("sysm-trust");
  private readonly subscriptions = [
    this.item,
    this.problems,
    vscode.window.onDidChangeActiveTextEditor(() => {
      this.render();
    }),
    vscode.workspace.onDidCloseTextDocument((document) => {
      this.files.delete(document.uri.toString());
      this.problems.delete(document.uri);
    }),
    // This is also how a change of language shows.
    vscode.workspace.onDidOpenTextDocument(() => {
      this.render();
    }),
  ];
  private readonly files = new Map<string, Status>();
  /** What holds for every file while the server isn't running. */
  private server: Status | undefined = STARTING;
  private client: LanguageClient | undefined;
  private wantsCpp = true;

  constructor() {
    this.item.name = "sysm";
    this.item.command = "sysm.showStatus";
  }

  /** A server is about to start. */
  reset(wantsCpp: boolean): void {
    this.wantsCpp = wantsCpp;
    this.client = undefined;
    this.problems.clear();
    this.stopped(STARTING);
  }

  stopped(why: Status): void {
    this.server = why;
    this.files.clear();
    this.render();
  }

  follow(client: LanguageClient): void {
    this.client = client;
    client.onNotification("sysm/status", (status: Status & { uri: string }) => {
      this.files.set(client.protocol2CodeConverter.asUri(status.uri).toString(), status);
      this.render();
    });
    client.onDidChangeState(({ newState }) => {
      if (client !== this.client) return;
      if (newState === State.Running) this.server = undefined;
      else this.stopped(newState === State.Stopped ? CRASHED : STARTING);
      this.render();
    });
  }

  /** Tells the whole story in a message, with a button for the remedy. */
  async explain(): Promise<void> {
    const status = this.current() ?? this.server;
    if (!status) return;
    const { showErrorMessage, showInformationMessage } = vscode.window;
    const show = status.state === "error" ? showErrorMessage : showInformationMessage;
    const chosen = await show(asPlainText(status.detail), ...(status.remedy ? [status.remedy] : []));
    if (chosen) await vscode.commands.executeCommand(chosen.command);
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private current(): Status | undefined {
    const document = vscode.window.activeTextEditor?.document;
    if (document?.languageId === "sysm" || document?.languageId === "k3") return this.server ?? READY;
    if (document?.languageId !== "cpp" || document.uri.scheme !== "file" || !this.wantsCpp) return undefined;
    return this.server ?? (vscode.workspace.isTrusted ? (this.files.get(document.uri.toString()) ?? STARTING) : UNTRUSTED);
  }

  private render(): void {
    const status = this.current();
    if (!status) {
      this.item.hide();
      return;
    }
    this.item.text = `$(${ICONS[status.state]}) sysm: ${status.text}`;
    this.item.tooltip = asPlainText(status.detail);
    const isGrave = status.state === "error";
    this.item.backgroundColor = isGrave ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    this.item.show();
    const uri = vscode.window.activeTextEditor?.document.uri;
    if (status === UNTRUSTED && uri) {
      // No server sees this file, and with no problem it would look clean.
      const problem = new vscode.Diagnostic(new vscode.Range(0, 0, 0, 0), status.detail, vscode.DiagnosticSeverity.Warning);
      this.problems.set(uri, [Object.assign(problem, { source: "sysm", code: "not-analysed" })]);
    }
  }
}
