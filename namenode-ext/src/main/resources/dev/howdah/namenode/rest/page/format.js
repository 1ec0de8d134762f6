// Puts numbers and the API's words into words for people.

const REASONS = {
  'not-active': 'Mode not active',
  'staging': 'Staging files',
  'no-tier': 'No tier',
  'not-read': 'Not read lately',
  'not-yet-filled': 'Not filled yet',
  'read-too-little': 'Too little was read',
  'too-large': 'Larger than the tier',
  'held': 'Room held by pins, holds or rules',
  'reserved': 'Room reserved for other tenants',
  'untracked': 'Too many blocks to track',
};

export const reason = (word) => REASONS[word] ?? sentenceCase(word.replaceAll('-', ' '));
export const sentenceCase = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const count = (number) => number.toLocaleString('en');
export const counted = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;
export const clockTime = (millis) => new Date(millis).toLocaleTimeString('en-GB');
export const sum = (items, field) => items.reduce((total, item) => total + item[field], 0);
export const readBytes = (item) => item.hitBytes + item.missBytes;
export const hitShare = (item) => percent(item.hitBytes, readBytes(item));
export const opens = (item) => (item.shortCircuitHits ?? 0) + (item.shortCircuitMisses ?? 0);

/** Only none is 0%, and only all is 100%. */
export function percent(part, whole = 1) {
  if (!(whole > 0)) {
    return '–';
  }
  const rounded = Math.round(100 * part / whole);
  if (rounded === 0 && part > 0) {
    return '<1%';
  }
  return rounded === 100 && part < whole ? '>99%' : `${rounded}%`;
}

export function bytes(number) {
  const power = Math.min(5, Math.floor(Math.log2(Math.max(1, number)) / 10));
  return power ? `${+(number / 1024 ** power).toFixed(1)} ${'KMGTP'[power - 1]}iB` : `${Math.round(number)} B`;
}

export function time(seconds) {
  if (seconds > 0 && seconds < 0.005) {
    return '<0.01 s';
  }
  const [size, unit] = [[3600, 'h'], [60, 'min']].find(([least]) => seconds >= least) ?? [1, 's'];
  const number = seconds / size;
  return `${count(+number.toFixed(number < 1 ? 2 : number < 100 ? 1 : 0))} ${unit}`;
}

/** Time on the clock. Task time stays in hours, since many tasks add up to it. */
export const period = (seconds) =>
  (seconds >= 2 * 86_400 ? `${+(seconds / 86_400).toFixed(1)} days` : time(Math.round(seconds)));
