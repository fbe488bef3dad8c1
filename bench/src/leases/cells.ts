import type { Admissions } from '@headgate/rig/leases/admissions';
import type { Load, Result } from '@headgate/rig/leases/load';
import { type Scenario, simulate, simulateUnleased } from '@headgate/rig/leases/simulation';
import { showPercent } from '../measure/figure.js';

/** The cells that compare a run with leases to one without. */
export function cellsOf({ policy }: Load, leased: Result, unleased: Admissions): string[] {
  return [
    leased.decisions.toLocaleString('en'),
    ((100 * leased.storeCalls) / leased.decisions).toFixed(2),
    showPercent(leased.admissions.total / unleased.total, 2),
    showPercent(leased.admissions.peak(policy.window) / policy.limit, 2),
  ];
}

/** Simulates a scenario with and without leases. */
export async function simulatedCells(scenario: Scenario): Promise<string[]> {
  return cellsOf(scenario, await simulate(scenario), await simulateUnleased(scenario));
}
