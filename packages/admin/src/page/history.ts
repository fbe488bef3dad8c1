import type { Overview, Totals } from './wire.js';

export const SPAN_SECONDS = 120;
export const OUTCOMES = ['admitted', 'refused', 'shadowed'] as const;

interface Sample {
  /** Epoch seconds. */
  readonly time: number;
  /** Requests a second since the sample before, by policy. */
  readonly rates: ReadonlyMap<string, Totals>;
}

/** The last minutes of one instance, worked out from the differences between its overviews. */
export class History {
  latest: Overview;
  #samples: Sample[] = [];

  constructor(first: Overview) {
    this.latest = first;
  }

  add(next: Overview): void {
    const seconds = (next.time - this.latest.time) / 1000;
    if (seconds <= 0) return;
    const before = new Map(this.latest.policies.map((row) => [row.name, row]));
    const rates = new Map<string, Totals>();
    for (const row of next.policies) {
      const earlier = before.get(row.name);
      if (earlier === undefined) continue;
      const rate = (outcome: keyof Totals): number => (row[outcome] - earlier[outcome]) / seconds;
      rates.set(row.name, {
        admitted: rate('admitted'),
        refused: rate('refused'),
        shadowed: rate('shadowed'),
      });
    }
    const time = next.time / 1000;
    this.#samples = [...this.#samples.filter((old) => old.time >= time - SPAN_SECONDS), { time, rates }];
    this.latest = next;
  }

  get times(): number[] {
    return this.#samples.map(({ time }) => time);
  }

  /** One rate for each of `times`, or `null` where the policy did not exist. */
  rates(policy: string, outcome: keyof Totals): (number | null)[] {
    return this.#samples.map(({ rates }) => rates.get(policy)?.[outcome] ?? null);
  }
}
