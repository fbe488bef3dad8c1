import { basename } from 'node:path';
import { browser, SHAPES } from '@headgate/rig/detection/population';
import * as scenarios from '@headgate/rig/detection/scenarios';
import { type Attack, type Outcome, type Phase, Simulation } from '@headgate/rig/detection/simulation';
import { Detector } from '../../../packages/core/dist/detection/detector.js';
import type { Table } from '../report/table.js';
import { amount } from '../settings.js';
import { atRate, playLog, readLog } from './logs.js';

/** The rules were chosen on seeds below 20,000. These runs use none of those seeds. */
const RUN_SHAPES = [SHAPES.app, SHAPES.shop];
const FIRST_SEED = 20_001;
/** Each rate of requests a second, and the number of runs at that rate. */
const RUNS = [
  [5, 100],
  [50, 40],
  [500, 4],
  [5_000, 2],
] as const;
const HARDER_RUNS = 8;

const ATTACKS: Record<string, (setting: scenarios.Setting) => Attack> = {
  'One agent on 500 addresses': scenarios.oneAgent,
  'Four networks, ordinary agents': scenarios.fewNetworks,
  'Stuffing, one try a minute from each of 250 addresses': scenarios.stuffing,
};

const HARDER: Record<string, (simulation: Simulation) => Omit<Phase, 'minutes'>> = {
  'One agent that adds 2% to the traffic': (on) => ({ attack: scenarios.oneAgent(on, 0.02) }),
  'One agent that holds each address for 15 seconds': (on) => ({ attack: scenarios.heldAddresses(on, 15) }),
  'Four networks that add 2% to the traffic': (on) => ({ attack: scenarios.fewNetworks(on, 0.02) }),
  'One agent, in a flood of random values at ten times the traffic': (on) => ({
    attack: scenarios.oneAgent(on),
    flood: scenarios.randomFlood(on, 10),
  }),
  'Stuffing, in the same flood': (on) => ({
    attack: scenarios.stuffing(on),
    flood: scenarios.randomFlood(on, 10),
  }),
  'Stuffing, one try in 20 seconds from each address': (on) => ({ attack: scenarios.stuffing(on, 20) }),
  'Stuffing, one try in 3 minutes from each address': (on) => ({ attack: scenarios.stuffing(on, 180) }),
  'Stuffing that loads a page before each try': (on) => ({
    attack: scenarios.withPages(scenarios.stuffing(on)),
  }),
  'Stuffing that uses each address once': (on) => ({ attack: scenarios.stuffing(on, 720, 3_000) }),
  'A flood that borrows 60 rare agents of lawful visitors': (on) => ({ attack: scenarios.rareAgents(on) }),
  'A scraper on 500 addresses with the commonest agent': (on) => ({
    attack: scenarios.oneAgent(on, 0.2, browser(0)),
  }),
};

function newDetector(): Detector {
  return new Detector({ ipv6Subnet: 56, onChange: () => {} });
}

function afterLearning(perSecond: number, run: number): Simulation {
  const simulation = new Simulation(
    newDetector(),
    RUN_SHAPES[run % 2] ?? SHAPES.app,
    amount(perSecond, 5),
    FIRST_SEED + run,
  );
  simulation.run({ minutes: 30 });
  return simulation;
}

function percent(share: number, digits: number): string {
  return `${(100 * share).toFixed(digits)}%`;
}

/** Gives the mean of the runs, and in brackets the worst run. */
function cellOf(outcomes: Outcome[] = [], side: keyof Outcome): string {
  const shares = outcomes.map((outcome) => outcome[side].share);
  if (shares.length === 0) return 'not run';
  const mean = shares.reduce((sum, share) => sum + share) / shares.length;
  const [worst, digits] = side === 'attack' ? [Math.min(...shares), 1] : [Math.max(...shares), 3];
  return `${percent(mean, digits)} (${percent(worst, digits)})`;
}

/** Runs the three attacks and the lawful changes one after another, and gives the outcomes under their names. */
function runAtRate(perSecond: number, runs: number): Record<string, Outcome[]> {
  const outcomes: Record<string, Outcome[]> = {};
  const attacks = Object.entries(ATTACKS);
  for (let run = 0; run < runs; run++) {
    const simulation = afterLearning(perSecond, run);
    const play = (name: string, phase: Phase): void => {
      outcomes[name] = [...(outcomes[name] ?? []), simulation.run(phase)];
    };
    for (const [name, attack] of [...attacks.slice(run % 3), ...attacks.slice(0, run % 3)])
      play(name, { minutes: attack === scenarios.stuffing ? 10 : 5, attack: attack(simulation) });
    play('An office behind one address', scenarios.office(simulation, 4));
    play('A new browser version', scenarios.newVersion(simulation, 4));
    play('A fivefold crowd', scenarios.crowd(4));
    if (perSecond <= 50 && run < 2) play('The daily cycle', scenarios.dailyCycle(simulation, amount(24, 1)));
  }
  return outcomes;
}

export function measureTargets(): Table[] {
  const rates = RUNS.map(([perSecond, runs]) => runAtRate(perSecond, amount(runs, 1)));
  const table = (title: string, names: string[], side: keyof Outcome): Table => ({
    title: `Detection: ${title}, as the mean (and the worst run)`,
    columns: ['Requests a second', ...RUNS.map(([perSecond]) => perSecond.toLocaleString('en'))],
    rows: names.map((name) => [name, ...rates.map((outcomes) => cellOf(outcomes[name], side))]),
  });
  return [
    table('attack requests marked from the third minute on', Object.keys(ATTACKS), 'attack'),
    table('lawful requests marked', Object.keys(rates[0] ?? {}), 'lawful'),
  ];
}

export function measureHarderAttacks(): Table {
  return {
    title: 'Detection: other attacks of ten minutes, at 50 lawful requests a second',
    columns: ['Attack', 'Marked from the third minute on', 'Lawful requests marked'],
    rows: Object.entries(HARDER).map(([name, phaseOf]) => {
      const outcomes = Array.from({ length: amount(HARDER_RUNS, 1) }, (_, run) => {
        const simulation = afterLearning(50, run);
        return simulation.run({ minutes: 10, ...phaseOf(simulation) });
      });
      return [name, cellOf(outcomes, 'attack'), cellOf(outcomes, 'lawful')];
    }),
  };
}

/** Plays each log with its own times, and evenly at a rate that lets 10,000 requests cover the learning time twice. */
export function measureLogs(paths: string[]): Table {
  const rows = paths.flatMap((path) => {
    const entries = readLog(path);
    return Object.entries({ 'own times': entries, '2.5 a second': atRate(entries, 2.5) }).map(
      ([pace, paced]) => {
        const clean = playLog(newDetector(), paced).lawful;
        const mixed = Object.values(ATTACKS).map((attack) => playLog(newDetector(), paced, attack));
        return [
          `${basename(path)}, ${pace}`,
          `${clean.marked} of ${clean.requests.toLocaleString('en')}`,
          String(Math.max(...mixed.map(({ lawful }) => lawful.marked))),
          ...mixed.map(({ attack }) => percent(attack.share, 1)),
        ];
      },
    );
  });
  return {
    title: 'Detection: requests marked in real logs',
    columns: ['Log', 'Its own, clean', 'Its own, with an attack', 'One agent', 'Four networks', 'Stuffing'],
    rows,
  };
}
