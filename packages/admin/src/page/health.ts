import { byId, el } from './dom.js';
import { compact, count } from './format.js';
import type { Overview } from './wire.js';

const BREAKER = { closed: 'Healthy', open: 'Down', probing: 'Down, retrying' };

function tile(label: string, value: string, detail: string, className = ''): HTMLElement {
  const figure = el('dd', {}, el('strong', { className }, value), el('small', {}, detail));
  return el('div', { className: 'card' }, el('dt', {}, label), figure);
}

/** The row of figures about the store and the process. */
export function showHealth({ store, shed, policies, turnedAway }: Overview): void {
  const shared = store.kind === 'shared';
  const total = (outcome: 'refused' | 'shadowed'): number =>
    policies.reduce((sum, row) => sum + row[outcome], 0);
  const tiles = [
    tile(
      shared ? 'Shared store' : 'Memory store',
      BREAKER[store.breaker],
      shared ? `${count(store.calls)} calls, ${count(store.errors)} failed` : 'Shared with no other instance',
      store.breaker === 'closed' ? 'good' : 'bad',
    ),
    tile('Keys in memory', count(store.keys), shared ? 'Kept for outages' : 'One per policy and client'),
    tile(
      'Refusals',
      count(total('refused') + turnedAway),
      turnedAway > 0 ? `${count(turnedAway)} overloaded or blocked` : 'Since the instance started',
    ),
    tile('Would-be refusals', count(total('shadowed')), 'By policies in shadow'),
  ];
  if (shed) {
    const cap = Number.isFinite(shed.limit) ? ` of ${count(shed.limit)}` : '';
    const delay = `Event loop delay ${compact(shed.eventLoopDelayMs)} ms`;
    tiles.push(tile('In flight', `${count(shed.inFlight)}${cap}`, delay));
  }
  byId('health').replaceChildren(...tiles);
}
