// Builds elements, and brings those on the page up to date. A string becomes a text node, and never markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | ((event: Event) => unknown)>} Attributes */

/**
 * Listeners are looked up when an event comes, so that `patch` can replace them.
 * @type {WeakMap<EventTarget, Attributes>}
 */
const listeners = new WeakMap();

/** @param {Event} event */
function dispatch(event) {
  const listener = event.currentTarget && listeners.get(event.currentTarget)?.[event.type];
  if (typeof listener === "function") listener(event);
}

/**
 * @param {Element} element
 * @param {Attributes} attributes
 */
function listen(element, attributes) {
  listeners.set(element, attributes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, dispatch);
  }
}

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Attributes} attributes A function listens for the event of its name.
 * @param {(Child | Child[])[]} children
 * @returns {Made}
 */
function fill(element, attributes, children) {
  listen(element, attributes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value !== "function" && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Node} node
 * @returns {string} Nodes that agree in this can stand for each other.
 */
function identity(node) {
  return node instanceof Element ? `${node.nodeName} ${node.getAttribute("data-key") ?? node.classList[0]}` : "";
}

/**
 * Makes the children of `parent` like `children`, but keeps the nodes that are there. So focus, selection, scrolling
 * and open lists stay as the user left them. An element with `data-own` keeps its children as they are.
 * @param {Element} parent
 * @param {(Child | Child[])[]} children
 */
export function patch(parent, children) {
  /** @type {Map<string, ChildNode[]>} */
  const unused = new Map();
  for (const node of parent.childNodes) {
    const alike = unused.get(identity(node));
    if (alike) alike.push(node);
    else unused.set(identity(node), [node]);
  }
  const wanted = children.flat().flatMap((child) => {
    if (!child) return [];
    const fresh = typeof child === "string" ? new Text(child) : child;
    const old = unused.get(identity(fresh))?.shift();
    if (old) update(old, fresh);
    return [old ?? fresh];
  });
  for (const node of [...unused.values()].flat()) node.remove();
  const focused = document.activeElement;
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
  // An element that is moved loses the focus.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    // The content policy admits styles only through the object model.
    else if (name === "style" && old instanceof HTMLElement) old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  listen(old, listeners.get(fresh) ?? {});
  if (!old.hasAttribute("data-own")) patch(old, [...fresh.childNodes]);
}
