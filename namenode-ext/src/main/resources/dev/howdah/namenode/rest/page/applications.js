// The runs that are remembered, and the recurring applications that they are runs of.

import {offsetOf, parameter} from './address.js';
import {affinityWords, filterFor, learningWords} from './affinity.js';
import {element, show} from './dom.js';
import {Feed} from './feed.js';
import {bytes, count, counted, percent, readBytes, time} from './format.js';
import {runIn} from './subject.js';
import {ROWS, detailed, drawn, hitMeter, link, note, pagedTable, pager, restriction, table} from './widgets.js';

const LONGEST_LIST = 1000;

const runs = new Feed(() => ({
  route: 'runs',
  parameters: {filter: runIn(parameter('filter')) ?? parameter('filter').trim(), offset: offsetOf('runs'), limit: ROWS},
}));
const applications = new Feed(() => ({route: 'applications', parameters: {limit: LONGEST_LIST}}));
const comparisons = new Feed(() => ({route: 'report', parameters: {limit: LONGEST_LIST}}));

export const applicationsView = {
  name: 'runs',
  title: () => 'Applications',
  feeds: [runs, applications, comparisons],
  draw() {
    show('runs', drawn(runs, (reply, offset) => [
      runTable(reply, {filtered: parameter('filter').trim() !== ''}),
      pager('runs', offset, reply.total),
      restriction(reply, 'your own runs'),
    ]));
    show('applications', drawn(applications, applicationTable));
  },
};

export function runTable({runs: rows, restricted, total}, {brief = false, filtered = false}) {
  if (total === 0) {
    return note(filtered ? 'No run matches.' : `No YARN application ${restricted ? 'of yours ' : ''}has been seen yet.`);
  }
  const runtime = ({state, runtimeSeconds}) => [
    runtimeSeconds === undefined ? 'unfinished' : time(runtimeSeconds),
    state === 'failed' && element('div', 'trouble', 'failed'),
  ];
  return [
    note('The newest first. Open one to see why it was or was not faster.'),
    table([
      ['Run', 'text', (run) => detailed(link({run: run.id}, run.name || run.id), !brief && run.id)],
      !brief && ['User and queue', '', (run) => element('div', 'name', detailed(run.user, run.queue))],
      ['Runtime', 'number', runtime],
      !brief && ['Read', 'number', (run) => bytes(readBytes(run))],
      ['Hits', '', hitMeter],
      ['Time saved', 'number', (run) => time(run.taskSecondsSaved)],
    ], rows),
  ];
}

function applicationTable(reply) {
  const wanted = parameter('application').trim().toLowerCase();
  const rows = reply.applications.filter(({name}) => name.toLowerCase().includes(wanted))
      .sort((one, other) => other.taskSecondsSaved - one.taskSecondsSaved);
  const compared = new Map(comparisons.reply?.applications.map((each) => [each.name, each]));
  const measured = (each) => compared.get(each.name)?.runtimeSavedShare !== undefined;
  return [
    rows.length === 0 ? note(wanted ? 'No name matches.' : 'There is none to show.') : [
      note('Hits and time saved are since the NameNode started.'),
      pagedTable('applications', [
        ['Name', 'text', ({name}) => link({view: 'runs', filter: filterFor(name)}, name)],
        ['Runs', 'number', (each) => count(each.runs)],
        ['Hits', '', hitMeter],
        ['Time saved', 'number', (each) => time(each.taskSecondsSaved)],
        rows.some(measured) && ['Against mode observe', 'wide', (each) => measured(each) && comparison(compared.get(each.name))],
        ['Affinity', 'text', (each) => detailed(affinityWords(each), learningWords(each))],
      ], rows),
    ],
    reply.total > reply.applications.length &&
        note(`Only the first ${count(reply.applications.length)} of ${count(reply.total)} names are here.`),
    reply.restricted && note('You see only the names that nobody else has run.'),
  ];
}

function comparison({runtimeSavedShare, observe, active}) {
  const mean = (mode) => `${time(mode.runtimeSeconds)} for ${bytes(mode.readBytes)} (${counted(mode.runs, 'run')})`;
  return detailed(`${percent(Math.abs(runtimeSavedShare))} ${runtimeSavedShare < 0 ? 'slower' : 'faster'}`,
      `${mean(active)}, against ${mean(observe)}`);
}
