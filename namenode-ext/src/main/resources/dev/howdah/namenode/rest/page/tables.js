// Reads rolled up by table, queue, user or file, and the rules and holds that keep paths cached.

import {choice, offsetOf, parameter} from './address.js';
import {element, show} from './dom.js';
import {Feed} from './feed.js';
import {bytes, count, counted, hitShare, opens, period, readBytes, sentenceCase, time} from './format.js';
import {Problem, get} from './rest.js';
import {pathsIn} from './subject.js';
import {
  ROWS, code, detailed, drawn, hitMeter, link, meter, note, pagedTable, pager, pathLink, restriction, table,
} from './widgets.js';

const namesPaths = (by) => by === 'table' || by === 'file';

const usage = new Feed(() => ({
  route: choice('order') === 'saved' ? 'top' : 'report',
  parameters: {
    by: choice('by'), period: choice('period'), name: parameter('name').trim(), offset: offsetOf('usage'), limit: ROWS,
  },
}), async ({route, parameters}, signal) => {
  const name = parameters.name && namesPaths(parameters.by) ? pathsIn(parameters.name)[0] : parameters.name;
  if (name === undefined) {
    throw new Problem('refused', 'Give the whole path of a table or of a folder above it, such as /warehouse.');
  }
  return get({route, parameters: {...parameters, name}}, signal);
});
const rules = new Feed(() => ({route: 'rules'}));

export const tablesView = {
  name: 'tables',
  title: () => `Reads by ${choice('by')}`,
  feeds: [usage, rules],
  draw() {
    show('usage', drawn(usage, (reply, offset) => [
      usageTable(reply, {named: parameter('name').trim() !== ''}),
      pager('usage', offset, reply.total, reply.nextOffset !== undefined && namesPaths(reply.by)),
      reply.incomplete && note('There are too many, so some that read little are left out or too low. Try a name.'),
      restriction(reply, namesPaths(reply.by) ? 'the paths that you can read' : 'your own reads, by user'),
    ]));
    show('rules', drawn(rules, ruleTable));
    show('holds', drawn(rules, holdTable));
  },
};

export function usageTable({by, seconds, rows, all}, {brief = false, named = false} = {}) {
  const covered = `the last ${period(seconds)}`;
  if (rows.length === 0) {
    return note(`No read ${named ? `of that ${by}` : `by ${by}`} has been counted in ${covered}.`);
  }
  const nameOf = ({name}) => (namesPaths(by) ? pathLink(name) : link({view: 'runs', filter: name}, name));
  const speed = (rate) => (rate === undefined ? '–' : `${bytes(rate)}/s`);
  const unseen = (row) => opens(row) > 0 && `unseen: ${count(row.shortCircuitHits)} of ${count(opens(row))}`;
  return [
    note(`In ${covered}`, all && !brief && `, all readers together read ${bytes(readBytes(all))}, with ${
      hitShare(all)} hits and an estimated ${time(all.taskSecondsSaved)} of task time saved`, '.'),
    table([
      [sentenceCase(by), 'text', nameOf],
      !brief && ['Read', 'number', (row) => bytes(readBytes(row))],
      ['Hits', '', (row) => detailed(hitMeter(row), unseen(row))],
      !brief && ['Missed', 'number', (row) =>
        detailed(bytes(row.missBytes), row.readAheadBytes > 0 && `${bytes(row.readAheadBytes)} read ahead`)],
      ['Disk avoided', 'number', (row) => bytes(row.hitBytes)],
      ['Time saved', 'number', (row) => time(row.taskSecondsSaved)],
      !brief && ['Hit speed', 'number', (row) => speed(row.hitBytesPerSecond)],
      !brief && ['Miss speed', 'number', (row) => speed(row.missBytesPerSecond)],
    ], rows),
    rows.some(unseen) && note('Unseen are short-circuit opens, and how many of them hit. Their bytes are in no other figure.'),
  ];
}

function ruleTable({rules: all, restricted}) {
  if (restricted) {
    return note('The rules are part of the policy, which only operators see.');
  }
  if (all.length === 0) {
    return note('The policy has no rule by path. To keep a table cached, run ', code('hdfs cacheadmin -addRule PATH'), '.');
  }
  const keeps = ({keep, partitions, time: duration}) => ({
    all: 'All of it',
    newest: `The newest ${partitions === 1 ? 'partition' : `${partitions} partitions`}`,
    written: `What is written${duration ? `, for ${duration}` : ''}`,
  })[keep] ?? keep;
  const cached = ({cachedBytes, bytes: size, cachedBlocks, blocks, blocksUnderWay}) => detailed(
      meter(cachedBytes, size, `${bytes(cachedBytes)} of ${bytes(size)}`),
      `${count(cachedBlocks)} of ${counted(blocks, 'block')}${blocksUnderWay > 0 ? `, ${count(blocksUnderWay)} under way` : ''}`);
  return pagedTable('rules', [
    // A pattern is no path that could be explained.
    ['Path', 'text', ({path, problem}) => detailed(/[*?[{\\]/.test(path) ? path : pathLink(path), problem, 'trouble')],
    ['Keeps', '', keeps],
    ['Files', 'number', (rule) => (rule.coverage ? count(rule.files) : '–')],
    ['Cached', 'wide', (rule) => (rule.coverage ? cached(rule.coverage) : 'Not walked yet')],
  ], all);
}

function holdTable(reply) {
  return [
    reply.holds.length === 0 ? note('No path is held or kept out.') : pagedTable('holds', [
      ['Path', 'text', (hold) => pathLink(hold.path)],
      ['Order', '', (hold) => (hold.kind === 'hold' ? 'Held' : 'Kept out')],
      ['By', '', (hold) => element('div', 'name', hold.user)],
      ['Time left', 'number', (hold) => period(hold.secondsLeft)],
    ], reply.holds),
    reply.restricted && note('You see only your own orders.'),
  ];
}
