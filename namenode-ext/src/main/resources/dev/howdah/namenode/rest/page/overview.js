// The first view: what is wrong, what the cache has gained, and for whom.

import {choice} from './address.js';
import {runTable} from './applications.js';
import {chart} from './chart.js';
import {element, show} from './dom.js';
import {Feed, status} from './feed.js';
import {bytes, clockTime, count, counted, hitShare, opens, percent, period, readBytes, time} from './format.js';
import {usageTable} from './tables.js';
import {advice, drawn, figures, finding, link, note} from './widgets.js';

const SUMMARY_ROWS = 5;
const FINDINGS = 5;
const HOSTS = 5;

const health = new Feed(() => ({route: 'health', parameters: {limit: 1}}));
const timeline = new Feed(() => ({route: 'timeline', parameters: {span: choice('span')}}));
const tables = new Feed(() => ({route: 'top', parameters: {by: 'table', limit: SUMMARY_ROWS}}));
const runs = new Feed(() => ({route: 'runs', parameters: {limit: SUMMARY_ROWS}}));

export const overview = {
  name: 'overview',
  title: () => 'Overview',
  feeds: [health, timeline, tables, runs],
  draw() {
    show('findings', (health.reply || (health.problem && !status.problem)) && drawn(health, findings));
    show('figures', drawn(status, totals));
    show('timeline', drawn(timeline, charts));
    show('top-tables', drawn(tables, (reply) =>
      [usageTable(reply, {brief: true}), element('p', '', link({view: 'tables'}, 'All tables, queues and users'))]));
    show('latest-runs', drawn(runs, (reply) =>
      [runTable(reply, {brief: true}), element('p', '', link({view: 'runs'}, 'All runs'))]));
  },
};

function findings(reply) {
  // The frame tells of the cluster's mode, in every view.
  const all = reply.findings.filter(({check, hosts}) => check !== 'mode' || hosts.length > 0)
      .map(({severity, message, remedy, hosts}) => {
        const more = hosts.length > HOSTS ? ` and ${count(hosts.length - HOSTS)} more` : '';
        return finding(severity === 'note' ? '' : severity,
            message, hosts.length > 0 && ` On ${hosts.slice(0, HOSTS).join(', ')}${more}.`, element('div', 'note', advice(remedy)));
      });
  const rest = all.slice(FINDINGS);
  return [all.slice(0, FINDINGS), rest.length > 0 &&
      element('details', '', element('summary', '', counted(rest.length, 'more finding')), rest)];
}

function totals(reply) {
  const {readAhead, nodes, absentNodes = []} = reply;
  return [
    note(`Reads are counted since the NameNode started, ${period(reply.seconds)} ago.`),
    figures(
        ['Hit share', hitShare(reply), `of ${bytes(readBytes(reply))} read`, opens(reply) > 0 &&
            element('span', 'caution', `Unseen, and not in the share: ${
              counted(opens(reply), 'short-circuit open')}, of which ${count(reply.shortCircuitHits)} hit`)],
        ['Disk avoided', bytes(reply.hitBytes), 'read from copies'],
        ['Task time saved', timeline.reply ? time(timeline.reply.taskSecondsSaved) : '–', 'estimated from affinities'],
        readAhead?.loadedBytes > 0 && ['Read ahead', percent(readAhead.usedBytes, readBytes(reply)),
          `${bytes(readAhead.loadedBytes)} loaded: ${bytes(readAhead.usedBytes)} used, ${
            bytes(readAhead.lateBytes)} late, ${bytes(readAhead.wastedBytes)} wasted`],
        nodes.length === 0
          ? ['Cached', '–', 'No agent has reported yet']
          : [reply.mode === 'observe' ? 'Kept, but not served' : 'Cached', bytes(reply.usedBytes),
            `of ${bytes(reply.capacityBytes)}, in ${counted(reply.copies, 'copy', 'copies')}`],
        ['Nodes reporting', `${count(nodes.length)} of ${count(nodes.length + absentNodes.length)}`,
          absentNodes.length > 0 && link({view: 'capacity'}, `${count(absentNodes.length)} absent`)]),
  ];
}

function charts({points}) {
  if (!points.some((point) => readBytes(point) > 0)) {
    return note('Nothing has been read in this time. Read a file twice, and its hits appear here.');
  }
  const span = points[0].secondsAgo + points[0].seconds;
  const draw = (id, label, format, value, words) => chart({
    id, label, format,
    top: Math.max(1, ...points.map((point) => value(point) || 0)),
    ticks: [[0, `${period(span)} ago`], [0.5, `${period(span / 2)} ago`], [1, 'now']],
    points: points.map((point) => {
      const endMillis = timeline.answeredMillis - 1000 * point.secondsAgo;
      return {
        key: endMillis,
        x: 1 - point.secondsAgo / span,
        y: value(point),
        words: `${words(point)}, in the ${period(Math.max(1, point.seconds))} to ${clockTime(endMillis)}`,
      };
    }),
  });
  // The last interval may have only just begun, and a rate over a moment means nothing.
  const perMinute = (point) => (point.seconds >= 5 || point === points[0] ? 60 * point.taskSecondsSaved / point.seconds : NaN);
  return element('div', 'pair',
      draw('hits', 'Hit share', percent, (point) => point.hitBytes / readBytes(point),
          (point) => `${hitShare(point)} of ${bytes(readBytes(point))}`),
      draw('saved', 'Task time saved per minute, estimated', time, perMinute,
          (point) => `${time(point.taskSecondsSaved)} saved`));
}
