import { showNumber } from '../measure/figure.js';
import { TARGET_COLUMNS } from './scoreboard.js';
import { COLOURS, element, picture, text } from './svg.js';
import type { Table } from './table.js';

const WIDTH = 980;
const PLOT = { left: 440, width: 430, top: 78 };
const LINE = 18;
/** The scale runs from 2 to the first power to 2 to the second. */
const POWERS = [-3, 6] as const;

function xOf(times: number): number {
  const [low, high] = POWERS;
  return PLOT.left + ((Math.min(high, Math.max(low, Math.log2(times))) - low) / (high - low)) * PLOT.width;
}

function bar([work = '', , , ratio = '', target = '', result = '']: string[], y: number): string[] {
  const timesBetter = (cell: string): number => {
    const value = Number(cell.replace(/[≤≥,×]/g, ''));
    return target.startsWith('≤') ? 1 / value : value;
  };
  const times = timesBetter(ratio);
  const met = result.startsWith('met');
  const parts = [text(PLOT.left - 12, y, work, { 'text-anchor': 'end' })];
  if (Number.isNaN(times)) return [...parts, text(xOf(1) + 6, y, ratio, { fill: COLOURS.faint })];
  const [x, width] = [Math.min(xOf(1), xOf(times)), Math.abs(xOf(times) - xOf(1))];
  parts.push(
    element('rect', { x, y: y - 10, width, height: 12, fill: met ? COLOURS.good : COLOURS.bad }),
    text(PLOT.left + PLOT.width + 10, y, `${showNumber(times)}×${met ? '' : ', short'}`),
  );
  if (target.endsWith('×')) {
    parts.push(element('rect', { x: xOf(timesBetter(target)) - 1, y: y - 12, width: 2, height: 16 }));
  }
  return parts;
}

/** A bar for every row that has a target: how many times better Headgate is than the peer. */
export function speedChart(tables: readonly Table[]): string {
  const rows: string[] = [];
  let y = PLOT.top;
  for (const table of tables.filter(({ columns }) => columns.join() === TARGET_COLUMNS.join())) {
    y += LINE + 8;
    rows.push(text(16, y, table.title, { 'font-weight': 'bold' }));
    for (const row of table.rows) {
      y += LINE;
      rows.push(...bar(row, y));
    }
  }
  const grid: string[] = [];
  for (let power: number = POWERS[0]; power <= POWERS[1]; power++) {
    const x = xOf(2 ** power);
    grid.push(
      element('line', {
        x1: x,
        x2: x,
        y1: PLOT.top,
        y2: y + 8,
        stroke: power ? COLOURS.grid : COLOURS.faint,
      }),
      text(x, PLOT.top - 6, power < 0 ? `1/${2 ** -power}` : `${2 ** power}×`, { 'text-anchor': 'middle' }),
    );
  }
  const key =
    'Further right is better, and 1× is level. A black mark is the target: blue meets it, orange is short.';
  return picture('How many times better Headgate is than the peer of each row', WIDTH, y + 24, [
    text(16, 48, key, { fill: COLOURS.faint }),
    ...grid,
    ...rows,
  ]);
}
