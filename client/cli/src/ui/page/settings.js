// The daemon, and the settings that are in force: the user's, and those of the chosen checkout.
import { call } from "./api.js";
import { html, patch } from "./dom.js";
import { coloured, tokenize } from "./highlight.js";
import { badge, failure, message, notice, outcomeLine } from "./parts.js";
import { beat, onBeat, openWorkspace, pulse } from "./pulse.js";
import { codeLine } from "./source.js";
/** @import { Child } from "./dom.js" */
/** @import { BriefWorkspace, Status, View } from "./types.js" */

/** @type {Record<string, string>} */
const MODEL_TONES = { ready: "good", fetching: "accent", unavailable: "warn" };

/** @type {View} */
export const settings = {
  title: "Settings",
  needsWorkspace: false,
  render({ root, signal }) {
    const [content, outcome] = [html("div", { class: "stack" }), outcomeLine()];
    const draw = () => pulse.status && patch(content, describe(pulse.status, root));
    const reload = async () => {
      // With a checkout, the call would fail on a mistake in that one's file, which is shown here anyway.
      await call("reload_config", { workspace_root: "/" }).finally(beat);
      return [notice("Reloaded.", "good")];
    };
    onBeat(draw, signal);
    draw();
    const advice = html("p", { class: "muted" }, "To change a setting, edit its file.");
    const button = html("button", { click: () => outcome.show(reload()) }, "Reload the file");
    return [html("div", { class: "heading" }, advice, button), outcome.element, content];
  },
};

/** @type {(status: Status<BriefWorkspace>, root: string) => (Child | Child[])[]} */
function describe({ version, pid, socket, model, config_file, config_file_changed, settings, problems }, root) {
  const facts = Object.entries({
    Daemon: [`version ${version}, pid ${pid}`],
    Socket: [html("code", {}, socket)],
    Model: [html("code", {}, model.name), badge(model.state, MODEL_TONES[model.state]), message(model.detail)],
  }).flatMap(([name, value]) => [html("dt", {}, name), html("dd", { class: "row" }, value)]);
  const own = file(
    "Yours, with the defaults",
    config_file,
    problems.map(failure),
    config_file_changed && notice("The file has changed. Reload it to put that in force."),
    toml(settings),
  );
  return [html("dl", { class: "card facts" }, facts), html("div", { class: "columns" }, root && checkout(root), own)];
}

/** @type {(root: string) => HTMLElement} */
function checkout(root) {
  const workspace = openWorkspace(root);
  const remark = !workspace
    ? "The workspace is closed, so nothing of it is in force."
    : workspace.project_settings
      ? "In force as soon as it is saved. Where both speak of a file, your own settings win."
      : "It sets nothing. It may set `exclude`, `[ranking]` and `[tests]`.";
  return file(
    "This checkout's",
    `${root}/.ctxd.toml`,
    workspace?.freshness.problems.map(failure),
    html("p", { class: "muted" }, message(remark)),
    workspace?.project_settings && toml(workspace.project_settings),
  );
}

/** @type {(title: string, path: string, ...content: (Child | Child[])[]) => HTMLElement} */
function file(title, path, ...content) {
  const heading = html("div", {}, html("h2", {}, title), html("p", { class: "mono muted" }, path));
  return html("section", { class: "card", "aria-label": title }, heading, ...content);
}

/** @type {(text: string) => HTMLElement} */
function toml(text) {
  return html("div", { class: "code bare" }, ...tokenize(".toml", text).map((line) => codeLine("", coloured(line))));
}
