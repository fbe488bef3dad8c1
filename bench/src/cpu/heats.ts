import type { ComparedId } from '../apps/framework.js';
import { contest, cpuAbove, overRounds, type Rounds } from '../measure/contest.js';
import { type Figure, showFigure } from '../measure/figure.js';
import { byName, mapValues } from '../measure/records.js';
import { job } from '../measure/thread.js';
import type { Pace } from '../measure/turns.js';
import { PEERS } from '../peers/peer.js';
import { amount } from '../settings.js';
import { CONTROL, cpuContestant } from './contestant.js';
import type { Traffic } from './traffic.js';

const CONTESTANT = require.resolve('./contestant.js');
const PACE: Pace = { warmUpMs: 500, warmUpCount: 8_000, turnMs: 8, fills: 'cpuUs', rounds: 30 };

/** Each contestant's rounds. */
export type Results = Record<string, Rounds>;

/**
 * Runs Headgate, the framework's peers and any `extras` in several heats, each in fresh threads. The compiler makes
 * better code in one thread than in another, by more than the differences that are looked for.
 */
export async function runHeats(
  row: string,
  framework: ComparedId,
  traffic: Traffic,
  heats: number,
  extras: string[] = [],
): Promise<Results> {
  const names = ['Headgate', ...PEERS[framework], ...extras];
  const entries = byName(names, (name) => job(CONTESTANT, cpuContestant, framework, name, traffic));
  const results = byName(names, (): Rounds => []);
  for (let heat = 0; heat < amount(heats, 1); heat++) {
    for (const [name, rounds] of Object.entries(await contest(row, entries, PACE)))
      results[name]?.push(...rounds);
  }
  return results;
}

/** Each limiter's CPU time for a request, above one of the baselines. */
export function figuresAbove(results: Results, baseline: 'headers' | 'bare'): Record<string, Figure> {
  return mapValues(results, (rounds) => cpuAbove(rounds, 'limiter', baseline));
}

/** The cells of a row that shows the bare app, and what the headers and each limiter add to it. */
export function cellsAboveBare({ [CONTROL]: _control, ...limiters }: Results): Record<string, string> {
  const own = limiters.Headgate as Rounds;
  return {
    'Bare app, in all': showFigure(overRounds(own, 'bare', ({ cpuUs }) => cpuUs)),
    'Headers only': showFigure(cpuAbove(own, 'headers', 'bare')),
    ...mapValues(figuresAbove(limiters, 'bare'), (figure) => showFigure(figure)),
  };
}
