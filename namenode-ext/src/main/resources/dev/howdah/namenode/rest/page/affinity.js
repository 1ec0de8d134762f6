// Says where an affinity comes from, and what has been learned about it.

import {counted} from './format.js';

const SOURCES = {rule: 'set by a rule', learned: 'learned', default: 'the default'};
const NOT_LEARNED = {
  'no-reads': 'no read has been traced to it',
  'too-few-samples': 'too few hits or misses have been timed',
  'untimed-reads': 'its reads cannot be timed, and it has not had both a cold run and a warm one',
  'session': 'it is a session, whose runtime says nothing',
  'interval-too-wide': 'its samples disagree too much',
  'unlike-runs': 'what hit and what missed differ too much in size to be compared',
};

export const affinityWords = ({affinity, source}) => `${affinity.toFixed(2)}, ${SOURCES[source] ?? source}`;

/** Takes a recurring application. */
export function learningWords({learned, learnedLow, learnedHigh, learnedFrom, notLearnedBecause, ...samples}) {
  const interval = learnedLow === undefined ? '' : ` (probably ${learnedLow.toFixed(2)} to ${learnedHigh.toFixed(2)})`;
  const outcome = learned === undefined
    ? `Not learned: ${NOT_LEARNED[notLearnedBecause] ?? notLearnedBecause}`
    : `Learned ${learned.toFixed(2)} from its ${learnedFrom}`;
  return `${outcome}${interval}. Samples: ${counted(samples.timedHits, 'hit')}, ${
    counted(samples.timedMisses, 'miss', 'misses')}, ${counted(samples.timedRuns, 'run')}.`;
}

/** A filter for the runs of a recurring application, whose name has # for dates, numbers and ids. */
export const filterFor = (name) => name.split('#').reduce((one, other) => (other.length > one.length ? other : one)).trim();
