// The predicted gain at other capacities, beside what was measured.

import {chart} from './chart.js';
import {element} from './dom.js';
import {bytes, percent, period, time} from './format.js';
import {finding, note, table} from './widgets.js';

/** The kinds are those of the tiers that nodes have reported. */
export function forecast(sizing, kinds) {
  const {tooLittleData, readBytes, observedSeconds, capacityBytes, capacityAssumed, measured} = sizing;
  if (readBytes === 0) {
    return finding('', element('strong', '', 'Too little data yet.'), ' The prediction begins once blocks are read, in mode observe too.');
  }
  const facts = [
    note(`From ${bytes(readBytes)} read in ${period(observedSeconds)}. `, capacityAssumed
      ? `No node has reported a tier, so ${bytes(capacityBytes)} is assumed.`
      : `The capacity is now ${bytes(capacityBytes)}${kinds.length > 0 ? ` of ${kinds.join(' and ')}` : ''}.`),
    measured && element('p', '', element('strong', '', `Measured: ${percent(measured.hitShare)} hits`),
        measured.readAheadShare > 0 && ` and ${percent(measured.readAheadShare)} read ahead`,
        `, of the ${bytes(measured.readBytes)} read in mode active.`,
        tooLittleData === undefined && ` For the same reads, ${percent(measured.predictedHitShare)} hits were predicted.`),
  ];
  return tooLittleData === undefined ? [facts, prediction(sizing)] : [
    finding('', element('strong', '', 'Too little data yet.'), ' ', tooLittleData),
    facts,
    element('details', '', element('summary', '', 'The prediction so far'), prediction(sizing)),
  ];
}

function prediction({sizes, reachShare, readAheadMeasured}) {
  const place = (i) => i / (sizes.length - 1);
  const factor = (size) => ({0.25: '¼×', 0.5: '½×', 1: 'now'})[size.factor] ?? `${size.factor}×`;
  const readsAhead = sizes.some((size) => size.readAheadShare > 0);
  return [
    element('div', 'pair',
        chart({
          id: 'curve', label: 'Predicted hit share', top: 1, format: percent, firstKey: 0,
          ticks: sizes.map((size, i) => [place(i), factor(size)]),
          points: sizes.map((size, i) => ({
            key: Math.log2(size.factor),
            x: place(i),
            y: size.hitShare,
            words: `With ${bytes(size.capacityBytes)}: ${percent(size.hitShare)} hits, ${percent(size.taskTimeSavedShare)} of task time saved`,
          })),
        }),
        table([
          ['Capacity', '', (size) => `${bytes(size.capacityBytes)} (${factor(size)})`],
          ['Hits', 'number', (size) => percent(size.hitShare)],
          readsAhead && ['Read ahead', 'number', (size) => percent(size.readAheadShare ?? 0)],
          ['Disk avoided', 'number', (size) => bytes(size.hitBytes)],
          ['Time saved', 'number', (size) => time(size.taskSecondsSaved)],
        ], sizes)),
    note(reachShare === undefined ? 'It is assumed that every reader gets to a copy, on whichever node.'
      : `Readers got to ${percent(reachShare)} of the copies that there were, and the hits allow for that.`,
    readsAhead && !readAheadMeasured && ' It is assumed that disks have time to read ahead all that jobs list in time.'),
  ];
}
