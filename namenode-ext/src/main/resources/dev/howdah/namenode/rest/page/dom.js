// Builds elements, and puts them on the page. Strings only ever become text nodes or the values of
// attributes that this code names, so nothing a user names can be markup.

/** The second argument is a class or a map of attributes. Children that are false or undefined are left out. */
export const element = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const shape = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

function fill(made, attributes, children) {
  for (const [name, value] of Object.entries(typeof attributes === 'string' ? {class: attributes} : attributes)) {
    if (value !== undefined && value !== '') {
      made.setAttribute(name, value);
    }
  }
  made.append(...children.flat(Infinity).filter((child) => child !== undefined && child !== false && child !== '')
      .map((child) => (child instanceof Node ? child : visible(String(child)))));
  return made;
}

/** Control characters, and those that turn text around, are shown as escapes. */
export function visible(text) {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu,
      (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/**
 * Makes these the children of the element with that id. It changes only what differs, so a refresh
 * leaves the focus and selected text alone. If the focused link or control has moved, the focus
 * follows it.
 */
export function show(id, ...children) {
  const place = document.getElementById(id);
  const focused = place.contains(document.activeElement) ? keyOf(document.activeElement) : undefined;
  patchChildren(place, element('div', '', children));
  if (focused !== undefined && keyOf(document.activeElement) !== focused) {
    const moved = [...place.querySelectorAll('a, [data-key]')].find((each) => keyOf(each) === focused);
    (moved ?? place.closest('[tabindex]'))?.focus({preventScroll: true});
  }
}

const keyOf = (node) => node.dataset.key ?? node.getAttribute('href') ?? node.nodeName;

function patchChildren(old, wanted) {
  const children = [...wanted.childNodes];
  children.forEach((child, i) => {
    const present = old.childNodes[i];
    if (present === undefined) {
      old.append(child);
    } else if (present.nodeName !== child.nodeName) {
      present.replaceWith(child);
    } else if (!present.isEqualNode(child)) {
      patch(present, child);
    }
  });
  [...old.childNodes].slice(children.length).forEach((surplus) => surplus.remove());
}

function patch(old, wanted) {
  if (old instanceof Text) {
    old.data = wanted.data;
    return;
  }
  // Whether details are open is the reader's choice.
  old.getAttributeNames().filter((name) => name !== 'open' && !wanted.hasAttribute(name))
      .forEach((name) => old.removeAttribute(name));
  [...wanted.attributes].filter(({name, value}) => old.getAttribute(name) !== value)
      .forEach(({name, value}) => old.setAttribute(name, value));
  patchChildren(old, wanted);
}
