// Every edit is made here. VS Code itself would apply one to whatever text it has by then.

import * as vscode from "vscode";
import {
  CodeActionResolveRequest,
  type LanguageClient,
  LSPErrorCodes,
  type Middleware,
  ResponseError,
  TextDocumentEdit,
  type WorkspaceEdit,
} from "vscode-languageclient/node";

const APPLY = "sysm.applyAction";
const CHANGED = "the text has changed since that was offered. Try again.";

/** Has hints and code actions all run the server's command, and takes that over. */
export function acceptThroughCommand(client: () => LanguageClient): Middleware {
  return {
    async provideCodeActions(document, range, context, token, next) {
      const actions = await next(document, range, context, token);
      for (const action of actions ?? []) {
        if (action instanceof vscode.CodeAction && "data" in action) {
          action.command = { title: action.title, command: APPLY, arguments: [action.data] };
        }
      }
      return actions;
    },
    resolveCodeAction: (action) => action,
    async executeCommand(_command, [ticket]: unknown[]) {
      const refusal = await accept(client(), ticket);
      if (refusal) void vscode.window.showWarningMessage(`sysm made no edit: ${asPlainText(refusal)}`);
    },
  };
}

/** Gives the reason if it makes no edit. */
async function accept(client: LanguageClient, ticket: unknown): Promise<string | undefined> {
  const options = { location: vscode.ProgressLocation.Window, title: "sysm: proving the edit" };
  const ask = () => client.sendRequest(CodeActionResolveRequest.type, { title: "", data: ticket });
  try {
    const { edit = {} } = await vscode.window.withProgress(options, ask);
    const converted = labelled(await client.protocol2CodeConverter.asWorkspaceEdit(edit));
    // Nothing may be awaited between this check and the edit.
    return isCurrent(client, edit) && (await vscode.workspace.applyEdit(converted)) ? undefined : CHANGED;
  } catch (error) {
    if (!(error instanceof ResponseError)) throw error;
    return error.code === LSPErrorCodes.ContentModified ? CHANGED : error.message;
  }
}

/** VS Code trims an edit that has no label, and then makes it even if the text has changed in the meantime. */
function labelled(plain: vscode.WorkspaceEdit): vscode.WorkspaceEdit {
  const edit = new vscode.WorkspaceEdit();
  for (const [uri, changes] of plain.entries()) {
    for (const { range, newText } of changes) edit.replace(uri, range, newText, { label: "sysm", needsConfirmation: false });
  }
  return edit;
}

/** An edit with no version is for the text on the disk. */
function isCurrent(client: LanguageClient, edit: WorkspaceEdit): boolean {
  return (edit.documentChanges ?? []).every((change) => {
    if (!TextDocumentEdit.is(change)) return false;
    const { uri, version } = change.textDocument;
    const wanted = client.protocol2CodeConverter.asUri(uri).toString();
    const open = vscode.workspace.textDocuments.find((document) => document.uri.toString() === wanted);
    return version === null ? !open?.isDirty : open?.version === version;
  });
}

/** A notification makes a link of `[label](target)`, and a message may quote any source text. */
export function asPlainText(message: string): string {
  return message.replaceAll("](", "] (").replaceAll("`", "");
}
