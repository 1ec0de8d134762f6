// Reads what somebody has typed or pasted to have it explained.

const RUN = /^(?:application|appattempt|job|task|attempt|container(?:_e\d+)?)_(\d+_\d+)(?:_\w+)?$/;
const SCHEME = /^(?:s?webhdfs|hdfs):(?:\/\/([^/]*))?/i;

/** The application's id, given that or the id of its job, task or container; otherwise undefined. */
export function runIn(text) {
  const digits = RUN.exec(text.trim())?.[1];
  return digits && `application_${digits}`;
}

/**
 * The absolute paths that the text may mean, the likelier first; none if it is no HDFS path. A name
 * may end in a space, so the text as typed comes after the trimmed one.
 */
export function pathsIn(text) {
  return [...new Set([text.trim(), text.trimStart()].map(normalised))].filter((path) => path !== undefined);
}

/** The host or name service that the text names, if it does. */
export const authorityIn = (text) => SCHEME.exec(text.trim())?.[1] || undefined;

/** A text that means this path and no other. A last slash keeps a last space from being trimmed. */
export const textFor = (path) => (path === path.trimEnd() ? path : `${path}/`);

function normalised(text) {
  const path = authorityIn(text) ? text.replace(SCHEME, '/') : text.replace(SCHEME, '');
  if (!path.startsWith('/')) {
    return undefined;
  }
  const names = [];
  for (const name of path.split('/')) {
    if (name === '..') {
      names.pop();
    } else if (name !== '' && name !== '.') {
      names.push(name);
    }
  }
  return `/${names.join('/')}`;
}
