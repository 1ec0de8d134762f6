// One run of an application: why it was or was not faster.

import {parameter} from './address.js';
import {affinityWords, filterFor, learningWords} from './affinity.js';
import {element, show} from './dom.js';
import {Feed} from './feed.js';
import {bytes, count, counted, hitShare, percent, readBytes, reason, time} from './format.js';
import {Problem, get} from './rest.js';
import {runIn} from './subject.js';
import {advice, badge, detailed, drawn, figures, link, meter, note, section, table} from './widgets.js';

const typed = () => parameter('run') || parameter('path');

const run = new Feed(() => ({typed: typed()}), async (question, signal) => {
  const id = runIn(question.typed);
  if (!id) {
    throw new Problem('refused', 'That is not the id of an application, such as application_1700000000000_0001.');
  }
  return get({route: `applications/${id}`}, signal);
});

export const runView = {
  name: 'run',
  title: () => run.reply?.name || typed(),
  feeds: [run],
  draw() {
    show('run', title(run.reply), drawn(run, (reply) => [
      verdict(reply), totals(reply), reads(reply), element('div', 'pair', placement(reply), affinity(reply)),
    ]));
  },
};

function title(reply) {
  return element('div', 'title', element('h2', '', runView.title()), reply && [
    badge(reply.state),
    note(`${reply.id}, ${reply.type}, by ${reply.user} in ${reply.queue}. `,
        link({view: 'runs', filter: filterFor(reply.recurring?.name ?? reply.name)}, 'Runs of this name')),
  ]);
}

function verdict({explanation, remedy}) {
  return element('section', 'verdict', element('h2', '', 'Why it was or was not faster'), element('p', '', explanation),
      remedy && element('p', '', element('strong', '', 'Remedy: '), advice(remedy)));
}

function totals(reply) {
  const {runtimeSeconds, shortCircuitBytes, placement: launches} = reply;
  return figures(
      runtimeSeconds === undefined ? ['Runtime', '–', 'It is running, or was killed'] : ['Runtime', time(runtimeSeconds), 'measured'],
      ['Hit share', hitShare(reply), `of ${bytes(readBytes(reply))} read`,
        shortCircuitBytes > 0 && `Unseen: ${bytes(shortCircuitBytes)} of that, opened by short circuit`],
      ['Disk avoided', bytes(reply.hitBytes), 'read from copies'],
      ['Task time saved', time(reply.taskSecondsSaved), 'estimated, over all its tasks'],
      ['Cache-local tasks', launches ? percent(launches.cacheLocalShare) : '–', launches ? 'of those with hints' : 'not reported']);
}

function reads(reply) {
  const {usedBytes = 0, lateBytes = 0, wastedBytes = 0} = reply.readAhead ?? {};
  return section('Misses by reason',
      reply.misses.length === 0 ? note(readBytes(reply) > 0 ? 'No read missed.' : 'No read has been traced to it.') : table([
        ['Reason', '', (miss) => reason(miss.reason)],
        ['Missed', 'number', (miss) => bytes(miss.bytes)],
        ['Of all it read', '', (miss) => meter(miss.bytes, readBytes(reply), percent(miss.bytes, readBytes(reply)))],
        ['Why, and the remedy', 'prose', (miss) => detailed(miss.explanation, advice(miss.remedy))],
      ], reply.misses),
      usedBytes + lateBytes + wastedBytes > 0 && note(`Of its misses, ${bytes(usedBytes)} had been read ahead, and ${
        bytes(lateBytes)} were still being loaded. Another ${bytes(wastedBytes)} were loaded and never read.`));
}

function placement({placement: launches, state}) {
  if (launches === undefined) {
    return section('Where its tasks ran', note(state === 'unfinished'
      ? 'That is reported when it ends.' : 'It sent no hints, so its launches were not counted.'));
  }
  const places = [
    ['Beside a cached copy', launches.cacheLocalLaunches],
    ['Beside a replica on disk', launches.replicaLocalLaunches],
    ['On another node', launches.remoteLaunches],
  ];
  const all = places.reduce((total, [, tasks]) => total + tasks, 0);
  return section('Where its tasks ran',
      table([
        ['Place', '', ([place]) => place],
        ['Tasks', 'number', ([, tasks]) => count(tasks)],
        ['Share', '', ([, tasks]) => meter(tasks, all, percent(tasks, all))],
      ], places),
      note(`It declined ${counted(launches.skips, 'offer')} of a node, and waited ${time(launches.waitedSeconds)}.`));
}

function affinity(reply) {
  return section('Affinity',
      element('p', '', element('strong', '', affinityWords(reply))),
      element('p', '', reply.recurring ? learningWords(reply.recurring)
        : 'Others have run this name too, so only operators see what has been learned about it.'),
      note('An affinity is the share of its runtime that an application saves when all its input is cached.'));
}
