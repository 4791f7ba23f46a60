// The language client, less what would get in clangd's way.

import * as vscode from "vscode";
import { DocumentFormattingRequest, LanguageClient, type StaticFeature } from "vscode-languageclient/node";
import { acceptThroughCommand } from "./edits";

const SYSM = { language: "sysm" };
const K3 = { language: "k3" };
const CPP = { language: "cpp", scheme: "file" };

/** `idle` gives a promise that holds once no restart is under way. */
export function createClient(
  command: string,
  readsCpp: boolean,
  log: vscode.OutputChannel,
  idle: () => Promise<void>,
): LanguageClient {
  const settings = () => vscode.workspace.getConfiguration("sysm");
  const client: LanguageClient = new LanguageClient(
    "sysm",
    "sysm",
    { command, args: ["lsp"] },
    {
      documentSelector: readsCpp ? [SYSM, K3, CPP] : [SYSM, K3],
      initializationOptions: () => ({ inlayHints: settings().get("inlayHints"), profile: settings().get("profile") }),
      outputChannel: log,
      middleware: {
        ...acceptThroughCommand(() => client),
        async provideInlayHints(document, range, token, next) {
          const hints = await next(document, range, token);
          hints?.forEach(linkByCommand);
          return hints;
        },
        // Each hint is complete when it is sent.
        resolveInlayHint: (hint) => hint,
        workspace: {
          // The server subscribes to the settings, but a change to them may be about to stop it.
          async didChangeConfiguration(sections, next) {
            await idle();
            if (client.isRunning()) await next(sections);
          },
        },
      },
    },
  );
  client.registerFeature(sysmFeatures(client));
  return client;
}

/** A hint with a location also shows the hover of that place, which tells of another copy. */
function linkByCommand(hint: vscode.InlayHint): void {
  for (const part of typeof hint.label === "string" ? [] : hint.label) {
    if (!part.location) continue;
    const { uri, range } = part.location;
    const title = `Go to line ${String(range.start.line + 1)}`;
    part.command = { title, command: "vscode.open", arguments: [uri, { selection: range }] };
    part.location = undefined;
  }
}

function sysmFeatures(client: LanguageClient): StaticFeature {
  let formats = false;
  return {
    fillClientCapabilities(capabilities) {
      capabilities.experimental = { sysm: { status: true, hintCommands: true } };
    },
    // With a second formatter for C++, VS Code would stop formatting until the user picks one.
    preInitialize(capabilities) {
      formats = Boolean(capabilities.documentFormattingProvider);
      capabilities.documentFormattingProvider = false;
    },
    initialize() {
      if (!formats) return;
      const registerOptions = { documentSelector: [SYSM] };
      client.getFeature(DocumentFormattingRequest.method).register({ id: "sysm.format", registerOptions });
    },
    getState: () => ({ kind: "static" }),
    clear: () => undefined,
  };
}
