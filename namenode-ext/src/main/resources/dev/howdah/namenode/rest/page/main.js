// Chooses the view from the address, keeps its feeds fresh, and turns the reader's actions into addresses.

import {choice, choose, parameter, queryOf} from './address.js';
import {applicationsView} from './applications.js';
import {capacityView} from './capacity.js';
import {steerCharts} from './chart.js';
import {visible} from './dom.js';
import {pathView} from './explanation.js';
import {feeds, status} from './feed.js';
import {drawFrame} from './frame.js';
import {overview} from './overview.js';
import {runView} from './run.js';
import {runIn} from './subject.js';
import {tablesView} from './tables.js';
import {ageText} from './widgets.js';

const REFRESH_MILLIS = 10_000;
const RETRY_MILLIS = 2_000;
const TYPING_MILLIS = 250;

/**
 * A view has a name, a title(), feeds and draw(). If its feeds are costly, its isDue() says at each
 * new status whether they are worth a refresh that the reader has not asked for.
 */
const VIEWS = [overview, tablesView, applicationsView, capacityView];

const byId = (id) => document.getElementById(id);
let view;
let refreshedMillis = Date.now();
let wasAway = false;
let lastStatus;

/** By filter, the timer that applies what has been typed into it. */
const typing = new Map();

function viewInAddress() {
  if (parameter('run') !== '' || runIn(parameter('path'))) {
    return runView;
  }
  return parameter('path') !== '' ? pathView : VIEWS.find(({name}) => name === parameter('view')) ?? overview;
}

function draw() {
  [status, ...view.feeds].forEach((feed) => feed.follow());
  drawFrame(view.name);
  view.draw();
  document.title = visible(`${view.title()} · Howdah`);
}

function enter() {
  typing.forEach((timer) => clearTimeout(timer));
  view?.feeds.forEach((feed) => feed.forget());
  view = viewInAddress();
  document.querySelectorAll('main > .view').forEach((each) => {
    each.hidden = each.id !== `${view.name}-view`;
  });
  document.querySelectorAll('main input, main select').forEach((control) => {
    control.value = control.matches('select') ? choice(control.name) : parameter(control.name);
  });
  byId('subject').value = parameter('run') || parameter('path');
  draw();
}

function go(query) {
  if (query !== location.search) {
    history.pushState(null, '', query);
  }
  enter();
  scrollTo(0, 0);
}

/** A NameNode that is away is asked only for its status. */
function refresh(asked) {
  refreshedMillis = Date.now();
  status.refresh();
  if (!status.problem && (asked || view.isDue === undefined)) {
    view.feeds.forEach((feed) => feed.refresh());
  }
}

function tick() {
  if (document.hidden) {
    return;
  }
  document.querySelectorAll('[data-since]').forEach((each) => {
    each.textContent = ageText(Number(each.dataset.since));
  });
  // The absolute value allows for a clock that is set back.
  if (Math.abs(Date.now() - refreshedMillis) >= (status.problem ? RETRY_MILLIS : REFRESH_MILLIS)) {
    refresh(false);
  }
}

feeds.addEventListener('change', () => {
  if (status.reply !== lastStatus && !status.problem && (wasAway || view.isDue?.())) {
    view.feeds.forEach((feed) => feed.refresh());
  }
  lastStatus = status.reply;
  wasAway = status.problem !== undefined;
  draw();
});

document.addEventListener('click', (event) => {
  const link = event.target.closest('a[href^="?"]');
  const turn = event.target.closest('.pager button[aria-disabled=false]');
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
    event.preventDefault();
    const leavesContent = link.closest('main') !== null;
    go(link.getAttribute('href'));
    if (leavesContent) {
      byId(`${view.name}-view`).focus({preventScroll: true});
    }
  } else if (turn) {
    choose(turn.name, turn.value);
    draw();
  }
});

function apply(control) {
  choose(control.name, control.value);
  draw();
}

document.querySelectorAll('main select').forEach((select) => select.addEventListener('change', () => apply(select)));
document.querySelectorAll('main input').forEach((input) => input.addEventListener('input', () => {
  clearTimeout(typing.get(input));
  typing.set(input, setTimeout(() => apply(input), TYPING_MILLIS));
}));

byId('lookup').addEventListener('submit', (event) => {
  event.preventDefault();
  const text = byId('subject').value;
  go(queryOf(runIn(text) ? {run: runIn(text)} : {path: text}));
});

byId('refresh').addEventListener('click', () => refresh(true));
document.addEventListener('visibilitychange', tick);
addEventListener('popstate', enter);
steerCharts(draw);
setInterval(tick, 1000);
enter();
