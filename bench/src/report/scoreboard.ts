import assert from 'node:assert/strict';
import { isHeadgate } from '../measure/contest.js';
import { type Figure, showFigure, showNumber } from '../measure/figure.js';
import { mapValues } from '../measure/records.js';
import { gridOf, type Table, transposed } from './table.js';

/** What one of Headgate's figures has to reach. */
export interface Target {
  /** What follows the row's name. */
  note?: string;
  /** The contestant that is judged. Default `'Headgate'`. */
  subject?: string;
  /** The peers whose best it is held against. Default: all. */
  against?: readonly string[];
  /** Whether the bound is the most or the least. */
  is: '≤' | '≥';
  /** A ratio to the peer's figure or, if `absolute`, a figure in the row's unit. */
  bound: number;
  absolute?: boolean;
}

/** The columns of a table of targets. */
export const TARGET_COLUMNS = ['Work', 'Headgate', 'Best peer', 'Ratio', 'Target', 'Result'];

/** Collects a section's figures, and holds them against their targets. */
export class Scoreboard {
  readonly #judged: string[][] = [];
  readonly #all: Record<string, Record<string, string>> = {};

  /** Adds a row with every contestant's figure. */
  add(row: string, figures: Record<string, Figure>, unit: string, targets: readonly Target[]): void {
    this.#all[row] = mapValues(figures, (figure) => showFigure(figure, unit));
    for (const target of targets) this.#judged.push(judge(row, figures, unit, target));
  }

  /** The table of targets alone, which says it all where there is only one peer. */
  targetTable(title: string): Table {
    return { title, columns: TARGET_COLUMNS, rows: this.#judged };
  }

  /** The table of targets, and the table of all contestants. */
  tables(title: string): Table[] {
    const all = gridOf(`${title}: every contestant`, '', this.#all);
    return [this.targetTable(title), all.columns.length > all.rows.length ? transposed(all) : all];
  }
}

function judge(row: string, figures: Record<string, Figure>, unit: string, target: Target): string[] {
  const { note, subject = 'Headgate', against, is, bound, absolute } = target;
  const sign = is === '≤' ? 1 : -1;
  const own = figures[subject];
  const [best] = Object.entries(figures)
    .filter(([name]) => against?.includes(name) ?? !isHeadgate(name))
    .sort(([, a], [, b]) => sign * (a.value - b.value));
  assert(own && best, `${row} lacks a figure for ${subject} or for a peer.`);
  const [peerName, peer] = best;
  const margin = sign * ((absolute ? bound : bound * peer.value) - own.value);
  const noise = Math.hypot(own.noise, absolute ? 0 : bound * peer.noise);
  return [
    note ? `${row}, ${note}` : row,
    showFigure(own, unit),
    `${showFigure(peer, unit)} (${peerName})`,
    peer.value > 0 && own.value > 0 ? `${showNumber(own.value / peer.value)}×` : 'lost in noise',
    `${is} ${showNumber(bound)}${absolute ? ` ${unit}` : '×'}`,
    `${margin >= 0 ? 'met' : 'short'}${Math.abs(margin) < noise ? ', within noise' : ''}`,
  ];
}
