// Keeps the latest reply to one question, and never a reply to another.

import {get} from './rest.js';

/** Has the event "change" whenever a feed has a new reply or problem. */
export const feeds = new EventTarget();

/**
 * The question follows the page's address. When it changes, the request under way is abandoned and
 * the old reply is dropped. Only while another page of the same list is on its way does the old
 * one stay, with its own offset, so that the pager keeps its place and the focus.
 */
export class Feed {
  reply;
  offset = 0;
  answeredMillis;
  problem;

  #question;
  #ask;
  #subject;
  #wantedOffset;
  #request;

  /**
   * @param question gives {route, parameters}, or undefined while there is nothing to ask
   * @param ask takes a question and an abort signal, and gives the reply or throws a Problem
   */
  constructor(question, ask = get) {
    this.#question = question;
    this.#ask = ask;
  }

  /** Asks if the question has changed. */
  follow() {
    const question = this.#question();
    const {offset = 0, ...parameters} = question?.parameters ?? {};
    const subject = question && JSON.stringify({...question, parameters});
    if (subject === this.#subject && offset === this.#wantedOffset) {
      return;
    }
    if (subject !== this.#subject) {
      this.reply = this.problem = this.answeredMillis = undefined;
    }
    this.#subject = subject;
    this.#wantedOffset = offset;
    this.#request?.abort();
    this.#request = undefined;
    this.#send(question);
  }

  /** Asks again, unless a request is under way. */
  refresh() {
    this.follow();
    if (this.#request === undefined) {
      this.#send(this.#question());
    }
  }

  /** For a view that is left: what it showed would be out of date on the reader's return. */
  forget() {
    this.#request?.abort();
    this.#request = this.#subject = this.reply = this.problem = this.answeredMillis = undefined;
  }

  async #send(question) {
    if (question === undefined) {
      return;
    }
    const request = this.#request = new AbortController();
    const {reply, problem} = await this.#ask(question, request.signal)
        .then((reply) => ({reply}), (problem) => ({problem}));
    if (request !== this.#request) {
      return;
    }
    this.#request = undefined;
    this.problem = problem;
    if (problem === undefined || problem.state === 'refused') {
      Object.assign(this, {reply, offset: this.#wantedOffset, answeredMillis: Date.now()});
    }
    feeds.dispatchEvent(new Event('change'));
  }
}

/** Every view shows it, and it tells whether the NameNode answers at all. */
export const status = new Feed(() => ({route: 'status'}));
