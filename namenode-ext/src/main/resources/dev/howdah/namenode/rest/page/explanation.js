// One path: where each of its blocks is cached, or why not.

import {offsetOf, parameter} from './address.js';
import {element, show} from './dom.js';
import {Feed, status} from './feed.js';
import {bytes, count, counted, percent, reason} from './format.js';
import {Problem, get} from './rest.js';
import {authorityIn, pathsIn} from './subject.js';
import {usageTable} from './tables.js';
import {ROWS, advice, age, detailed, drawn, meter, note, pager, pathLink, section, table} from './widgets.js';

/** A large directory takes a while to list. */
const DEADLINE_SECONDS = 30;

/** A path with more blocks is not explained again just because copies have come or gone. */
const FOLLOWED_BLOCKS = 1000;

/** The status when the path was last asked about. */
let statusThen;

const explanation = new Feed(() => ({typed: parameter('path'), parameters: {offset: offsetOf('blocks'), limit: ROWS}}), explain);
const usage = new Feed(() => explanation.reply &&
    {route: 'top', parameters: {by: 'table', name: explanation.reply.path, limit: ROWS}});

export const pathView = {
  name: 'path',
  title: () => explanation.reply?.path ?? pathsIn(parameter('path'))[0] ?? parameter('path'),
  feeds: [explanation, usage],

  /** Each explanation lists the path and is audited, so an idle page asks only when it has cause to. */
  isDue() {
    const {reply, problem} = explanation;
    const differs = (field) => statusThen?.[field] !== status.reply?.[field];
    return (problem !== undefined && problem.state !== 'refused') || differs('mode') ||
        ((reply?.total ?? 0) <= FOLLOWED_BLOCKS && (differs('copies') || differs('usedBytes')));
  },

  draw() {
    statusThen ??= status.reply;
    const authority = authorityIn(parameter('path'));
    show('explanation',
        element('div', 'title', element('h2', '', pathView.title()), explanation.answeredMillis &&
            note('Asked ', age(explanation.answeredMillis), ' ago',
                authority && `, of this NameNode, whether or not it serves ${authority}`, '.')),
        drawn(explanation, (reply, offset) => [summary(reply), reply.total > 0 && blocks(reply, offset)]),
        usage.reply?.rows.length > 0 && section('Reads of its tables', drawn(usage, (reply) => usageTable(reply))));
  },
};

async function explain({typed, parameters}, signal) {
  statusThen = status.reply;
  const [path, asTyped] = pathsIn(typed);
  if (path === undefined) {
    throw new Problem('refused',
        'Give an HDFS path from the root, such as /data/sales or hdfs://cluster/data/sales, or the id of an application or job.');
  }
  const ask = (each) => get({route: 'explain', parameters: {...parameters, path: each}, deadlineSeconds: DEADLINE_SECONDS}, signal);
  try {
    return await ask(path);
  } catch (problem) {
    if (problem.status !== 404 || asTyped === undefined) {
      throw problem;
    }
    return ask(asTyped).catch((second) => Promise.reject(second.status === 404 ? problem : second));
  }
}

function summary({mode, files, total, cachedBlocks, cachedBytes, partialBlocks, bytes: size, blocksByReason = {}}) {
  if (total === 0) {
    return element('section', 'verdict', element('p', '', files > 0
      ? 'It holds no data, so there is nothing to cache.' : 'It holds no file that you can read.'));
  }
  const served = mode === 'active';
  const state = served || cachedBytes === 0 ? 'cached' : 'kept, but not served';
  return element('section', 'verdict',
      element('h2', '', `${count(cachedBlocks)} of ${counted(total, 'block')} ${total === 1 ? 'is' : 'are'} ${state}`,
          partialBlocks > 0 && `, and ${count(partialBlocks)} more in part`),
      element('p', '', `That is ${bytes(cachedBytes)} of ${bytes(size)}, in ${counted(files, 'file')}.`,
          !served && ` The mode is ${mode}.`),
      element('div', {id: 'reasons'}, table([
        ['State', '', ([word]) => reason(word)],
        ['Blocks', 'number', ([, number]) => count(number)],
        ['Share', '', ([, number]) => meter(number, total, percent(number, total))],
      ], Object.entries(blocksByReason).sort((one, other) => other[1] - one[1]))));
}

function blocks(reply, offset) {
  const state = ({reason: word, copies}) => {
    const filled = copies.filter((copy) => copy.filled);
    if (word === 'not-active' && filled.length > 0) {
      return 'Kept, but not served';
    }
    return word === 'cached' && filled.every((copy) => copy.partial) ? 'Cached in part' : reason(word);
  };
  const name = ({path, index}) => (path === reply.path ? `Block ${index}` : detailed(pathLink(path), `block ${index}`));
  return section('Blocks',
      table([
        ['Block', 'text', name],
        ['Size', 'number', (block) => bytes(block.bytes)],
        ['State', '', state],
        ['Why, and the remedy', 'prose', (block) => detailed(block.explanation, advice(block.remedy))],
      ], reply.blocks),
      pager('blocks', offset, reply.total));
}
