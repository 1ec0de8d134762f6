// The parts that the views are made of.

import {offsetOf, queryOf} from './address.js';
import {element, shape} from './dom.js';
import {status} from './feed.js';
import {count, hitShare, period, readBytes} from './format.js';
import {textFor} from './subject.js';

export const ROWS = 10;

export const note = (...text) => element('p', 'note', text);
export const code = (text) => element('code', '', advice(text));
export const section = (heading, ...content) => element('section', '', element('h2', '', heading), content);
export const finding = (severity, ...content) => element('div', `finding ${severity}`, content);
export const badge = (word) => element('span', `badge ${word}`, word);

/** The server's sentences, if there are any. A line must not break after the dash of an option such as -addRule. */
export const advice = (text) => text?.split(/(?<= )(-[a-z][A-Za-z]{1,20})\b/)
    .map((part, i) => (i % 2 === 1 ? element('span', 'option', part) : part));

/** Content with a fainter line under it, if there is one. */
export const detailed = (content, detail, style = 'note') => [content, !!detail && element('div', style, detail)];

/** A link within the page. A user's text can only be the value of a parameter. */
export const link = (parameters, ...text) => element('a', {href: queryOf(parameters)}, text);
export const pathLink = (path) => link({path: textFor(path)}, path);

/** A time such as "12 s", which keeps counting. */
export const age = (millis) => element('span', {'data-since': millis}, ageText(millis));
export const ageText = (millis) => period(Math.max(0, Date.now() - millis) / 1000);

/** Each figure is [name, value, ...details]. */
export function figures(...all) {
  return element('dl', 'figures', all.filter(Boolean).map(([name, value, ...details]) => element('div', '',
      element('dt', '', name), element('dd', 'figure', value),
      details.filter(Boolean).map((detail) => element('dd', 'note', detail)))));
}

export function meter(part, whole, label) {
  const width = `${whole > 0 ? Math.min(100, 100 * part / whole) : 0}%`;
  return element('span', 'meter', shape('svg', {'aria-hidden': true}, shape('rect', {width, height: '100%'})), label);
}

export const hitMeter = (item) => meter(item.hitBytes, readBytes(item), hitShare(item));

/**
 * A column is [heading, class, row => content], or false to leave it out. The classes are number,
 * text for names, prose for sentences, and wide for what needs a card's whole width.
 */
export function table(columns, rows) {
  const shown = columns.filter(Boolean);
  const fitsPhone = shown.length <= 4 && shown.every(([, style]) => ['', 'number'].includes(style));
  return element('table', fitsPhone ? '' : 'cards',
      element('thead', '', element('tr', '',
          shown.map(([heading, style]) => element('th', {class: style, scope: 'col'}, heading)))),
      element('tbody', '', rows.map((row) => element('tr', '',
          shown.map(([heading, style, cell]) => element('td', {'class': style, 'data-label': heading}, cell(row)))))));
}

/** Nothing if the list fits one page. A button at an end is not disabled, since it would lose the focus. */
export function pager(list, offset, total, totalIsBound = false) {
  if (offset === 0 && total <= ROWS) {
    return undefined;
  }
  const button = (label, to, usable) => element('button',
      {'type': 'button', 'name': `${list}.from`, 'value': to, 'data-key': `${list} ${label}`, 'aria-disabled': !usable},
      label);
  const range = offset < total ? `${count(offset + 1)}–${count(Math.min(total, offset + ROWS))}` : 'Past the last';
  return element('div', 'pager',
      element('span', {class: 'note', role: 'status'}, `${range} of ${totalIsBound ? 'up to ' : ''}${count(total)}`),
      button('Previous', Math.max(0, Math.min(offset, total) - ROWS), offset > 0),
      button('Next', offset + ROWS, offset + ROWS < total));
}

/** One page of rows that are all at hand. */
export function pagedTable(list, columns, rows) {
  const offset = offsetOf(list) < rows.length ? offsetOf(list) : 0;
  return [table(columns, rows.slice(offset, offset + ROWS)), pager(list, offset, rows.length)];
}

/** What a feed has: its reply as drawn, or why there is none. The banner speaks for a NameNode that is away. */
export function drawn(feed, draw) {
  const {reply, problem} = feed;
  if (reply === undefined) {
    if (problem?.state === 'refused') {
      return element('p', 'trouble', problem.message);
    }
    if (status.problem) {
      return note('Waiting for an answer.');
    }
    return problem ? element('p', 'trouble', problem.message, ' Retrying.') : note('Loading…');
  }
  return [
    draw(reply, feed.offset),
    problem && !status.problem &&
        element('p', 'trouble', problem.message, ' Retrying. These figures are ', age(feed.answeredMillis), ' old.'),
  ];
}

/** Says, under a list that the server has restricted, whom it was restricted to. */
export function restriction({restricted}, what) {
  return restricted && note(`You are taken for ${status.reply?.caller ?? 'an ordinary user'}, and see only ${what}. `,
      'An operator sees all. Without Kerberos, ', code('user.name=NAME'), ' in the address says who you are.');
}
