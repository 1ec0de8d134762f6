// Builds elements. Strings only ever become text nodes, so nothing a user names can be markup.

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter((child) => child !== undefined).map(
      (child) => (child instanceof Node ? child : visible(String(child)))));
  return made;
}

/** Control characters, and those that turn text around, are shown as escapes. */
function visible(text) {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu,
      (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export const note = (text) => element('p', 'note', text);
export const count = (number) => number.toLocaleString('en');
export const percent = (part, whole = 1) => (whole > 0 ? `${Math.round(100 * part / whole)}%` : '–');

export function bytes(number) {
  const power = Math.min(5, Math.floor(Math.log2(Math.max(1, number)) / 10));
  return power ? `${+(number / 1024 ** power).toFixed(1)} ${'KMGTP'[power - 1]}iB` : `${number} B`;
}

export function time(seconds) {
  const [size, unit] = [[3600, 'h'], [60, 'min']].find(([least]) => seconds >= least) ?? [1, 's'];
  const number = seconds / size;
  return `${count(+number.toFixed(number < 1 ? 2 : number < 100 ? 1 : 0))} ${unit}`;
}

export function bar(part, whole, label) {
  const filled = element('span', '');
  filled.style.width = `${whole > 0 ? Math.min(100, 100 * part / whole) : 0}%`;
  return element('span', '', element('span', 'bar', filled), label);
}

/** A column is [heading, class, row => content]. */
export function table(columns, rows) {
  const line = (cells) => element('tr', '', ...cells);
  return element('table', '',
      element('thead', '', line(columns.map(([heading, style]) => element('th', style, heading)))),
      element('tbody', '', ...rows.map(
          (row) => line(columns.map(([, style, cell]) => element('td', style, cell(row)))))));
}

/** Nothing if the list fits one page. */
export function pager(offset, limit, total, turnTo) {
  if (total <= limit) {
    return '';
  }
  const button = (label, to) => Object.assign(element('button', '', label),
      {type: 'button', disabled: to < 0 || to >= total, onclick: () => turnTo(to)});
  return element('div', 'pager',
      element('span', 'note', `${count(offset + 1)}–${count(Math.min(total, offset + limit))} of ${count(total)}`),
      button('Previous', offset - limit), button('Next', offset + limit));
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

/**
 * A line chart. Points are {x, y, title} with x from 0 to 1, and one whose y is NaN is a gap.
 * Ticks are [x, label].
 */
export function chart({label, points, ticks, top, format}) {
  const across = (x) => 56 + 510 * x;
  const down = (y) => 138 - 128 * y / top;
  const drawn = (point) => point !== undefined && !Number.isNaN(point.y);
  const path = points.map((point, i) => (drawn(point)
      ? `${drawn(points[i - 1]) ? 'L' : 'M'}${across(point.x)} ${down(point.y)}` : '')).join('');
  return shape('svg', {viewBox: '0 0 600 162', role: 'img', 'aria-label': label},
      ...[0, top / 2, top].flatMap((y) => [
        shape('line', {class: 'grid', x1: across(0), x2: across(1), y1: down(y), y2: down(y)}),
        shape('text', {x: across(0) - 8, y: down(y) + 4, 'text-anchor': 'end'}, format(y))]),
      ...ticks.map(([x, text]) => shape('text', {x: across(x), y: 157, 'text-anchor': 'middle'}, text)),
      shape('path', {class: 'curve', d: path}),
      ...points.filter(drawn).map((point) => shape('circle',
          {cx: across(point.x), cy: down(point.y), r: points.length > 40 ? 2 : 3},
          shape('title', {}, point.title))));
}
