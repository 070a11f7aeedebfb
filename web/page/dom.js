// Makes elements. Strings become text nodes, so nothing is ever read as markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * An attribute whose value is a function listens to the event of that name.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @param {Child} label
 * @param {() => void} click
 * @param {Attributes} attributes
 */
export const button = (label, click, attributes = {}) =>
  html("button", { type: "button", click, ...attributes }, label);

/** @param {string} text */
export const quiet = (text) => html("p", { class: "quiet" }, text);

/**
 * A verdict in a few words. With no look it is a warning.
 * @param {string} text
 * @param {string} [look] `good` or `neutral`.
 */
export const badge = (text, look = "") => html("span", { class: `badge ${look}` }, text);

/**
 * Replaces the children. If an old child had the focus, the new child with the same `data-key` takes it.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function refill(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  parent.replaceChildren();
  fill(parent, {}, children);
  if (key) focusOn(parent, key);
}

/**
 * Gives the focus to the descendant with this `data-key`, if there is one.
 * @param {Element} parent
 * @param {string} key
 */
export function focusOn(parent, key) {
  const control = parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (control instanceof HTMLElement || control instanceof SVGElement) control.focus({ preventScroll: true });
}

/**
 * @param {string} name
 * @param {string} text
 * @param {string} type
 */
export function saveFile(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} name Without its extension.
 * @param {string} picture
 */
export const saveSvg = (name, picture) => saveFile(`${name}.svg`, picture, "image/svg+xml");

/** The way that each arrow key points, with y running down. @type {Record<string, [number, number] | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
