// The tiers and their nodes, and the blocks for which they had no place.

import {parameter} from './address.js';
import {element, show} from './dom.js';
import {Feed, status} from './feed.js';
import {bytes, count, opens, percent, period, reason, sum} from './format.js';
import {forecast} from './sizing.js';
import {code, detailed, drawn, hitMeter, meter, note, pagedTable, table} from './widgets.js';

const NO_AGENT = 'No agent has reported yet.';

const offers = new Feed(() => ({route: 'timeline', parameters: {span: '1m'}}));
const sizing = new Feed(() => ({route: 'sizing'}));

export const capacityView = {
  name: 'capacity',
  title: () => 'Capacity',
  feeds: [offers, sizing],
  draw() {
    show('tiers', drawn(status, tierTable));
    show('refusals', drawn(offers, refusalTable));
    show('sizing', drawn(sizing, (reply) => forecast(reply, kindsOf(status.reply?.nodes ?? []))));
    show('nodes', drawn(status, nodeTable));
  },
};

const kindsOf = (nodes) => [...new Set(nodes.flatMap(({tiers}) => tiers.map(({tier}) => tier)))];
const sinceStart = () => `since the NameNode started${status.reply ? `, ${period(status.reply.seconds)} ago` : ''}`;

function used(tiers) {
  const [usedBytes, capacityBytes] = [sum(tiers, 'usedBytes'), sum(tiers, 'capacityBytes')];
  return meter(usedBytes, capacityBytes, `${bytes(usedBytes)} of ${bytes(capacityBytes)}`);
}

function tierTable({nodes, mode}) {
  const tiers = nodes.flatMap((node) => node.tiers);
  if (nodes.length === 0) {
    return note(NO_AGENT);
  }
  if (tiers.length === 0) {
    return mode === 'disabled' ? note('No tier is in use while the mode is disabled.')
      : note('No node has reported a tier. If that lasts, set ', code('howdah.tier.dram.capacity'), ' on the DataNodes.');
  }
  const kinds = kindsOf(nodes).map((kind) => tiers.filter(({tier}) => tier === kind));
  return table([
    ['Tier', '', (kind) => kind[0].tier],
    ['Used', 'wide', used],
    ['Copies', 'number', (kind) => count(sum(kind, 'copies'))],
    ['Nodes', 'number', (kind) => count(kind.length)],
  ], kinds);
}

function refusalTable({offers: verdicts}) {
  const refused = Object.entries(verdicts)
      .filter(([verdict, number]) => number > 0 && verdict !== 'admitted' && verdict !== 'already-cached')
      .sort((one, other) => other[1] - one[1]);
  if (refused.length === 0) {
    return note(`None, ${sinceStart()}.`);
  }
  const all = refused.reduce((total, [, number]) => total + number, verdicts.admitted ?? 0);
  return [
    note(`Of the uncached blocks that were read ${sinceStart()}.`),
    table([
      ['Reason', '', ([verdict]) => (verdict === 'no-tier' ? 'No tier, or not active' : reason(verdict))],
      ['Offers', 'number', ([, number]) => count(number)],
      ['Share', '', ([, number]) => meter(number, all, percent(number, all))],
    ], refused),
  ];
}

function nodeTable({nodes, absentNodes = [], disabledNodes}) {
  const disabled = new Set(disabledNodes.map((host) => host.toLowerCase()));
  const trouble = ({host, tiers}) => tiers.find((tier) => tier.problem)?.problem ?? tiers.find((tier) => tier.warning)?.warning
      ?? (disabled.has(host.toLowerCase()) ? 'Switched off' : undefined);
  const wanted = parameter('host').trim().toLowerCase();
  const rows = [
    ...absentNodes.map(({host, alive}) =>
      ({host, trouble: alive ? 'Not reporting: it has stopped, or its agent is not connected' : 'Dead, says the NameNode'})),
    ...nodes.map((node) => ({host: node.host, trouble: trouble(node), node})),
  ].filter(({host}) => host.toLowerCase().includes(wanted)).sort((one, other) => !one.trouble - !other.trouble);
  if (rows.length === 0) {
    return note(wanted ? 'No host matches.' : NO_AGENT);
  }
  const ifPresent = (cell) => ({node}) => node && cell(node);
  return [
    note(`Those in trouble first. Hits are ${sinceStart()}.`),
    pagedTable('nodes', [
      ['Host', 'text', (row) => detailed(row.host, row.trouble, 'trouble')],
      ['Tiers', 'wide', ifPresent(({tiers}) => tiers.map((tier) => element('div', '', used([tier]), ` ${tier.tier}`)))],
      ['Copies', 'number', ifPresent(({tiers}) => count(sum(tiers, 'copies')))],
      ['Hits', '', ifPresent((node) =>
        detailed(hitMeter(node), opens(node) > 0 && `unseen: ${count(node.shortCircuitHits)} of ${count(opens(node))} opens`))],
    ], rows),
  ];
}
