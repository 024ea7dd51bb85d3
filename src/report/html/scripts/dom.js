// Makes elements. Every piece of data reaches the page as a text node, never as markup.

const $ = (selector) => document.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// Characters that draw nothing, or reorder the text around them, are spelt out.
const INVISIBLE = /[^\P{Cc}\n\t]|[\u00a0\u00ad\u061c\u200b-\u200f\u2028-\u202f\u2060-\u2069\ufeff\ufffe\uffff]/gu;
const inert = (text) => text.replace(INVISIBLE, (char) => `\\u{${char.codePointAt(0).toString(16)}}`);

// `tag.class`, then properties or children in any order. `data` holds the data attributes.
function el(name, ...parts) {
  const [tag, ...classes] = name.split('.');
  const node = document.createElement(tag);
  if (classes.length > 0) node.className = classes.join(' ');
  for (const part of parts.flat(3)) {
    if (typeof part === 'string') {
      node.append(inert(part));
    } else if (part instanceof Node) {
      node.append(part);
    } else if (part) {
      const { data, ...properties } = part;
      Object.assign(node, properties);
      if (data) Object.assign(node.dataset, data);
    }
  }
  return node;
}

// Replaces a node's children, leaving out those that are `false`.
const fill = (node, ...children) => node.replaceChildren(...children.flat(3).filter(Boolean));
