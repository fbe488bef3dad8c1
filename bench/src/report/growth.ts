import { type Figure, showFigure, showNumber } from '../measure/figure.js';
import type { Table } from './table.js';

/** Growth beyond this multiple of what the job needs is shown in bold. */
const TOLERATED = 1.5;

/** How a cost grew from a small size to a large one. */
export interface Growth {
  /** Such as `1.1 ± 0.1 → 2.2 ± 0.1 (2×)`. */
  cell: string;
  /** The growth that noise cannot explain, over what the job needs. */
  excess: number;
}

/** Compares two figures, for a job that itself grows by `needed`. */
export function growthOf(small: Figure, large: Figure, needed: number): Growth {
  const both = `${showFigure(small)} → ${showFigure(large)}`;
  if (small.value <= small.noise) return { cell: `${both} (lost in noise)`, excess: 0 };
  const excess = (large.value - large.noise) / (small.value + small.noise) / needed;
  const factor = `${showNumber(Math.round((large.value / small.value) * 10) / 10)}×`;
  return { cell: `${both} (${excess > TOLERATED ? `**${factor}**` : factor})`, excess };
}

/** Something that was measured at two sizes. */
export interface Sized {
  name: string;
  sizes: readonly [small: number, large: number];
  /** What the sizes count. */
  unit: string;
  /** Whether the job itself grows in step with the size. */
  linear?: boolean | undefined;
}

/** By how much the job itself grows. */
export function neededBy({ sizes: [small, large], linear }: Sized): number {
  return linear ? large / small : 1;
}

/** The rows of a growth table, with the worst excess first, and a cell for each of `columns`. */
export function growthTable(
  title: string,
  columns: string[],
  results: Map<Sized, Record<string, Growth>>,
): Table {
  const worst = (cells: Record<string, Growth>): number =>
    Math.max(...Object.values(cells).map(({ excess }) => excess));
  const rows = [...results]
    .sort(([, a], [, b]) => worst(b) - worst(a))
    .map(([sized, cells]) => [
      sized.name,
      `${sized.sizes.map(showNumber).join(' → ')} ${sized.unit}`,
      `${showNumber(neededBy(sized))}×`,
      ...columns.map((column) => cells[column]?.cell ?? ''),
    ]);
  return { title, columns: ['Feature', 'Size', 'The job grows', ...columns], rows };
}
