// Makes elements. Every piece of data reaches the page as a text node, never as markup.

/** @typedef {Node | string | false | null | undefined | Children} Child */
/** @typedef {{ readonly length: number, [index: number]: Child }} Children An array of them. */

/**
 * The element that `tag.class` makes.
 * @template {string} Name
 * @typedef {(Name extends `${infer Tag}.${string}` ? Tag : Name) extends
 *   infer Known extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Known] : HTMLElement
 * } Made
 */

/**
 * @template Element
 * @typedef {Partial<Element> & { data?: Record<string, string | number | null | undefined> }
 * } Properties
 */

const INVISIBLE =
  /[^\P{Cc}\n\t]|[\u00a0\u00ad\u061c\u200b-\u200f\u2028-\u202f\u2060-\u2069\ufeff\ufffe\uffff]/gu;
const FOCUSABLE = 'a, button, summary, [tabindex]';

/**
 * Spells out the characters that draw nothing, or that reorder the text around them.
 * @param {string} text
 */
export function inert(text) {
  return text.replace(INVISIBLE, (char) => `\\u{${char.charCodeAt(0).toString(16)}}`);
}

/**
 * The first element that matches, which has to be there.
 * @param {string} selector
 * @param {ParentNode} root
 */
export function one(selector, root = document) {
  const found = root.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * Like `one`, for an element of a certain class, such as `HTMLInputElement`.
 * @template {HTMLElement} Kind
 * @param {new () => Kind} kind
 * @param {string} selector
 */
export function oneOf(kind, selector) {
  const found = one(selector);
  if (!(found instanceof kind)) throw new Error(`${selector} is no ${kind.name}`);
  return found;
}

/**
 * Every element that matches.
 * @param {string} selector
 * @param {ParentNode} root
 */
export function all(selector, root = document) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * @param {unknown[]} children
 * @returns {unknown[]}
 */
const flatten = (children) => children.flat(Infinity).filter(Boolean);

/**
 * Makes `tag.class` from properties and children, in any order. `data` holds data attributes.
 * @template {string} Name
 * @param {Name} name
 * @param {...(Child | Properties<Made<Name>>)} parts
 * @returns {Made<Name>}
 */
export function el(name, ...parts) {
  const [tag, ...classes] = name.split('.');
  const node = document.createElement(tag);
  if (classes.length > 0) node.className = classes.join(' ');
  for (const part of flatten(parts)) {
    if (typeof part === 'string') {
      node.append(inert(part));
    } else if (part instanceof Node) {
      node.append(part);
    } else {
      const { data = {}, ...properties } = /** @type {Properties<HTMLElement>} */ (part);
      Object.assign(node, properties);
      for (const [key, value] of Object.entries(data)) {
        if (value !== null && value !== undefined) node.dataset[key] = `${value}`;
      }
    }
  }
  return /** @type {Made<Name>} */ (node);
}

/**
 * Replaces a node's children.
 * @param {Element} node
 * @param {...Child} children
 */
export function fill(node, ...children) {
  node.replaceChildren(...el('div', children).childNodes);
}

/**
 * Like `fill`, but a child that would look the same stays, and the focus stays on its control.
 * @param {Element} node
 * @param {Node[]} children
 */
export function refill(node, children) {
  const focused = document.activeElement;
  const place = all(FOCUSABLE, node).findIndex((control) => control === focused);
  const before = [...node.childNodes];
  children.forEach((child, k) => {
    if (k >= before.length) node.append(child);
    else if (!before[k].isEqualNode(child)) before[k].replaceWith(child);
  });
  before.slice(children.length).forEach((child) => child.remove());
  if (place < 0 || focused?.isConnected) return;
  const controls = all(FOCUSABLE, node);
  const same = controls.filter((control) => control.textContent === focused?.textContent);
  const heir = same.length === 1 ? same[0] : controls[Math.min(place, controls.length - 1)];
  heir?.focus({ preventScroll: true });
}

/**
 * Calls `close` when the browser closes a dialog, and perhaps again. Esc calls it at once, since the
 * `close` event may come after the next keys.
 * @param {HTMLDialogElement} dialog
 * @param {() => unknown} close
 */
export function onDismissal(dialog, close) {
  dialog.oncancel = () => void close();
  dialog.onclose = () => !dialog.open && close();
}

/**
 * A message, which quotes code and output between backticks.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`]*)`/).map((piece, k) => (k % 2 ? el('code', piece) : piece));
}

/**
 * Whether keys that are pressed there are text, and not commands.
 * @param {EventTarget | null} target
 */
export function isTextField(target) {
  const fields = 'textarea, dialog select, input:not([type=checkbox], [type=radio])';
  return target instanceof Element && target.matches(fields);
}

/**
 * Whether a key is pressed by itself, and outside any field.
 * @param {KeyboardEvent} event
 */
export function isCommand(event) {
  return !(event.ctrlKey || event.metaKey || event.altKey || isTextField(event.target));
}
