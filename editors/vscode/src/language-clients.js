// Runs `ctx lsp`: one server for the languages with navigation, and one for those without.
//
// Muting one server's answers would not do. VS Code asks a single provider for a call hierarchy, and a muted one would
// still hide the language's own.
/** @import { BaseLanguageClient, DocumentSelector } from "vscode-languageclient/node" */
import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";

import { folders } from "./folders.js";

class Client extends LanguageClient {
  /**
   * The extension registers the commands of the lenses itself, so that they open its views.
   * @type {BaseLanguageClient["registerFeature"]}
   */
  registerFeature(feature) {
    if (!("registrationType" in feature && feature.registrationType === ExecuteCommandRequest.type))
      super.registerFeature(feature);
  }

  /**
   * Failures go to the log, and the status bar tells of a server that is down. As notifications they would come by the
   * dozen, since lenses are asked for at every keystroke.
   * @type {BaseLanguageClient["error"]}
   */
  error(message, data) {
    super.error(message, data, false);
  }
}

/**
 * @param {vscode.Uri} uri
 * @param {string} languageId
 */
export function hasNavigation(uri, languageId) {
  return vscode.workspace.getConfiguration("ctxd", { uri, languageId }).get("navigation") !== false;
}

export class LanguageClients {
  #log;
  #onChange;
  /** @type {Client[]} */
  #clients = [];
  /** Restarts take turns, since a client cannot be stopped while it starts. */
  #turn = Promise.resolve();
  #isRestarting = false;

  /**
   * @param {vscode.LogOutputChannel} log
   * @param {() => void} onChange
   */
  constructor(log, onChange) {
    this.#log = log;
    this.#onChange = onChange;
  }

  get hasFailed() {
    return (
      !this.#isRestarting &&
      this.#clients.some((client) => client.state !== State.Running && client.state !== State.Starting)
    );
  }

  /** @param {string | undefined} program Without one, they only stop. */
  restart(program) {
    return (this.#turn = this.#turn.then(async () => {
      this.#isRestarting = true;
      await Promise.allSettled(this.#clients.map((client) => client.dispose()));
      const languages = program ? await vscode.languages.getLanguages() : [];
      this.#clients = program
        ? [true, false].flatMap((navigation) => this.#client(program, languages, navigation))
        : [];
      // A client reports its own failure.
      await Promise.allSettled(this.#clients.map((client) => client.start()));
      this.#isRestarting = false;
      this.#onChange();
    }));
  }

  /**
   * @param {string} program
   * @param {string[]} languages All are served, since ctxd goes by a file's name, and knows some that VS Code does not.
   * @param {boolean} navigation
   * @returns {Client[]}
   */
  #client(program, languages, navigation) {
    /** @type {DocumentSelector} */
    const documentSelector = folders().flatMap(({ uri }) =>
      languages
        .filter((language) => hasNavigation(uri, language) === navigation)
        .map((language) => ({ scheme: "file", language, pattern: { baseUri: uri.toString(), pattern: "**" } })),
    );
    if (!documentSelector.length) return [];
    const server = { command: program, args: ["lsp"], options: { cwd: "/" } };
    const client = new Client("ctxd", "ctxd", server, {
      documentSelector,
      initializationOptions: { navigation },
      outputChannel: this.#log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    });
    client.onDidChangeState(this.#onChange);
    return [client];
  }
}
