// Keeps text from a checkout plain in the few places where VS Code reads markup in a string.

/**
 * For quick picks and the status bar, which draw `$(name)` as an icon.
 * @param {string} text
 */
export function withoutIcons(text) {
  return text.replace(/\$\([A-Za-z0-9-]+(?:~[A-Za-z]+)?\)/g, (icon) => `\\${icon}`);
}

/**
 * For notifications, which make `[this](command:…)` a link that runs a command, and know no escape for it.
 * @param {string} text
 */
export function withoutLinks(text) {
  return text.replaceAll("](", "]\u2060(");
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
