// What surrounds every view: the mode, who is asking, how old the figures are, and why they are not newer.

import {queryOf} from './address.js';
import {element, show} from './dom.js';
import {status} from './feed.js';
import {bytes, clockTime, counted} from './format.js';
import {age, badge, code, finding} from './widgets.js';

const TABS = {overview: 'Overview', tables: 'Tables', runs: 'Applications', capacity: 'Capacity'};

/** For this long after a start, agents that are missing are probably only late. */
const STARTING_SECONDS = 60;

export function drawFrame(view) {
  const {reply, problem, answeredMillis} = status;
  show('mode', badge(problem?.state ?? reply?.mode ?? 'loading'));
  show('caller', reply?.caller !== undefined && `${reply.caller}, ${reply.operator ? 'an operator' : 'not an operator'}`);
  show('age', reply && element('span', problem ? 'trouble' : '', 'Updated ', age(answeredMillis), ' ago'));
  show('tabs', Object.entries(TABS).map(([name, label]) => element('a',
      {'href': queryOf({view: name}), 'aria-current': name === view ? 'page' : undefined}, label)));
  show('problem', problem && finding(problem.state === 'standby' ? 'warning' : 'error',
      element('strong', '', problem.message), ' ', wayOn(problem),
      reply && ` The figures below are from ${clockTime(answeredMillis)}.`));
  show('notices', reply && !problem && [modeNotice(reply), startNotice(reply)]);
  show('links', [
    reply?.operator && ['Policy', 'v1/policy'], ['API', 'v1/openapi.json'], ['Metrics', 'metrics'], ['NameNode', '../'],
  ].filter(Boolean).map(([label, path]) => element('a', {href: path + queryOf()}, label)));
  document.querySelector('main').classList.toggle('stale', problem !== undefined);
}

function wayOn({state, activeNameNode}) {
  if (state !== 'standby') {
    return 'Retrying.';
  }
  return /^https?:\/\//.test(activeNameNode)
    ? [element('a', {href: `${activeNameNode}/howdah/${location.search}`}, 'Open this view on the active one'),
      `, at ${activeNameNode}.`]
    : 'It knows of no active one, as happens during a failover. Retrying.';
}

function modeNotice({mode, copies, usedBytes}) {
  if (mode === 'active') {
    return undefined;
  }
  const effect = mode === 'observe' ? 'Reads are counted, and nothing is served from the cache.' : 'Nothing is counted or served.';
  const kept = mode === 'observe' && copies > 0 &&
      ` Kept, but not served: ${bytes(usedBytes)} in ${counted(copies, 'copy', 'copies')}.`;
  return finding('warning', element('strong', '', `The mode is ${mode}.`), ' ', effect, kept,
      ' To cache, run ', code('hdfs cacheadmin -setMode active'), '.');
}

function startNotice({seconds, nodes, absentNodes = []}) {
  return seconds < STARTING_SECONDS && (nodes.length === 0 || absentNodes.length > 0) &&
      finding('', 'The NameNode has just started, and agents may still be connecting. Their copies count once they have reported.');
}
