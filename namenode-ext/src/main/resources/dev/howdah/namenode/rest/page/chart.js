// A line chart. One of its points is chosen, by arrow keys or by pointing, and is put into words below it.

import {element, shape} from './dom.js';

/** By chart, the key of the point that the reader has chosen. */
const chosenKeys = new Map();

/**
 * Points are {key, x, y, words}, with x from 0 to 1 and keys that rise with it. One whose y is NaN
 * is a gap, but not all may be. Ticks are [x, label]. Until the reader chooses, the point nearest
 * to firstKey is chosen, or the last.
 */
export function chart({id, label, points, ticks, top, format, firstKey}) {
  const across = (x) => `${100 * x}%`;
  const down = (y) => `${100 - 100 * y / top}%`;
  const anchor = (x) => (x === 0 ? 'start' : x === 1 ? 'end' : 'middle');
  const drawn = points.filter((point) => !Number.isNaN(point.y));
  const chosen = nearest(drawn.map((point) => point.key), chosenKeys.get(id) ?? firstKey ?? drawn.at(-1).key);
  const steps = points.slice(1).map((point, i) => [points[i], point])
      .filter(([from, to]) => !Number.isNaN(from.y + to.y));
  return element('div', {id},
      element('h3', '', label),
      element('div', {
        'class': 'chart', 'data-key': id, 'tabindex': 0, 'role': 'slider', 'aria-label': label, 'aria-valuemin': 0,
        'aria-valuemax': drawn.length - 1, 'aria-valuenow': chosen, 'aria-valuetext': drawn[chosen].words,
      }, shape('svg', {'aria-hidden': true},
          [0, top / 2, top].map((y) => [
            shape('line', {class: 'grid', x1: 0, x2: '100%', y1: down(y), y2: down(y)}),
            shape('text', {'x': -9, 'y': down(y), 'dy': 4, 'text-anchor': 'end'}, format(y))]),
          ticks.map(([x, text]) => shape('text', {'x': across(x), 'y': '100%', 'dy': 20, 'text-anchor': anchor(x)}, text)),
          steps.map(([from, to]) =>
            shape('line', {class: 'curve', x1: across(from.x), y1: down(from.y), x2: across(to.x), y2: down(to.y)})),
          drawn.map((point, i) => shape('circle', {
            'class': i === chosen ? 'chosen' : '', 'data-point': point.key,
            'cx': across(point.x), 'cy': down(point.y), 'r': drawn.length > 40 ? 1.5 : 3,
          })))),
      element('p', 'readout', drawn[chosen].words));
}

/** Lets keys and the pointer choose points in every chart. */
export function steerCharts(redraw) {
  const steer = (type, indexFor) => document.addEventListener(type, (event) => {
    const frame = event.target.closest?.('.chart');
    const circles = [...frame?.querySelectorAll('circle') ?? []];
    const present = Number(frame?.getAttribute('aria-valuenow'));
    const index = frame ? indexFor(event, circles, present) : undefined;
    if (index !== undefined && index !== present && circles[index] !== undefined) {
      chosenKeys.set(frame.dataset.key, Number(circles[index].dataset.point));
      redraw();
    }
  });
  const pointedAt = (event, circles) => nearest(circles.map((each) => each.getBoundingClientRect().x), event.clientX);
  steer('pointermove', pointedAt);
  steer('pointerdown', pointedAt);
  steer('keydown', (event, circles, present) => {
    const index = {
      ArrowLeft: present - 1, ArrowDown: present - 1, ArrowRight: present + 1, ArrowUp: present + 1,
      Home: 0, End: circles.length - 1,
    }[event.key];
    if (index === undefined || event.altKey || event.metaKey) {
      return undefined;
    }
    event.preventDefault();
    return index;
  });
}

function nearest(numbers, wanted) {
  const distances = numbers.map((number) => Math.abs(number - wanted));
  return distances.indexOf(Math.min(...distances));
}
