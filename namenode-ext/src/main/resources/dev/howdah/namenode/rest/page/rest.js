// Calls the NameNode, and tells its kinds of failure apart.

import {queryOf} from './address.js';
import {sentenceCase} from './format.js';

const DEADLINE_SECONDS = 8;

/**
 * Why there is no reply. Its state is a word for the NameNode's condition, or "refused" if the
 * question itself is at fault, in which case an earlier reply no longer holds.
 */
export class Problem extends Error {
  constructor(state, message, {status, activeNameNode} = {}) {
    super(message);
    Object.assign(this, {state, status, activeNameNode});
  }
}

/** Throws a Problem. The deadline covers the body too. */
export async function get({route, parameters, deadlineSeconds = DEADLINE_SECONDS}, signal) {
  const request = new AbortController();
  const abort = () => request.abort();
  const deadline = setTimeout(abort, 1000 * deadlineSeconds);
  signal.addEventListener('abort', abort);
  let reply, text;
  try {
    // Without no-store, a browser holds a request back behind another tab's for the same address.
    reply = await fetch(`v1/${route}${queryOf(parameters)}`, {signal: request.signal, cache: 'no-store'});
    text = await reply.text();
  } catch {
    throw new Problem('no answer', request.signal.aborted
      ? `No answer from the NameNode within ${deadlineSeconds} s.`
      : 'No answer from the NameNode: it cannot be reached.');
  } finally {
    clearTimeout(deadline);
  }
  const body = parsed(text);
  if (reply.ok && body) {
    return body;
  }
  throw problemOf(reply.status, body ?? {});
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function problemOf(status, {detail, activeNameNode}) {
  if (detail === undefined) {
    // Hadoop's web server, or a proxy, has answered in Howdah's place.
    return [401, 403].includes(status)
      ? new Problem('signed out', 'The NameNode does not accept your credentials. Renew them, and reload the page.')
      : new Problem('starting', 'Howdah does not answer here yet. The NameNode may be starting.');
  }
  if (activeNameNode !== undefined || detail.startsWith('this NameNode is not active')) {
    return new Problem('standby', 'This NameNode is a standby.', {activeNameNode});
  }
  return new Problem(status < 500 ? 'refused' : 'unavailable', sentenceCase(detail).replace(/\.?$/, '.'), {status});
}
