import { DistinctSketch } from '../events/distinct.js';
import type { Field, Subject } from './keys.js';

/** What stood out. The numbers run from 0 to 1. */
export interface Evidence {
  /**
   * - `share`: an agent or network has `share` of all recent requests, and usually has `baseline`.
   * - `failures`: `share` of the subject's answers are 401, 403 or 404, against `baseline` of other clients' answers.
   * - `reputation`: a client was banned or often refused, or several addresses of a network were. `share` of its
   *   recent requests were refused, and `baseline` is 0.
   */
  kind: 'share' | 'failures' | 'reputation';
  share: number;
  baseline: number;
}

/** Says what is marked, and why. It is plain JSON data, and is never changed once it has been handed out. */
export interface Finding extends Subject, Evidence {
  /** Every instance derives the same id from the subject, such as `ip:192.0.2.1` or `agent:` and 16 hex digits. */
  id: string;
  /** An estimate of the different addresses that it has marked. */
  addresses: number;
  /** The time at which it started, on the clock of the detector that found it. */
  since: number;
}

export type OnChange = (finding: Finding, change: 'started' | 'updated' | 'ended') => void;

/** Each field has its own bound, so that many failing addresses cannot crowd out a finding about an agent. */
const MOST_OPEN: Record<Field, number> = { agent: 50, network: 200, ip: 500, account: 100 };

interface Open {
  finding: Finding;
  field: Field;
  addresses: DistinctSketch;
}

type EvidenceOf = (key: number, field: Field) => Evidence | undefined;

/** Keeps this detector's own findings. */
export class Findings {
  readonly #onChange: OnChange;
  readonly #evidenceOf: EvidenceOf;
  readonly #open = new Map<number, Open>();
  /** The findings whose mark has been lifted since the last review. */
  readonly #lifted = new Set<number>();
  readonly #room = { ...MOST_OPEN };

  constructor(onChange: OnChange, evidenceOf: EvidenceOf) {
    this.#evidenceOf = evidenceOf;
    this.#onChange = onChange;
  }

  list(): Finding[] {
    return [...this.#open.values()].map(({ finding }) => finding);
  }

  /** Says whether a subject has no finding yet, and there is room for one. */
  canStart(key: number, field: Field): boolean {
    return this.#room[field] > 0 && !this.#open.has(key);
  }

  start(key: number, field: Field, finding: Finding): void {
    this.#room[field]--;
    this.#open.set(key, { finding, field, addresses: new DistinctSketch() });
    this.#onChange(finding, 'started');
  }

  /** The sketch needs hashes that are spread over 32 bits, and an address's key has 30. */
  countAddress(key: number, address: number): void {
    this.#open.get(key)?.addresses.add((address << 2) >>> 0);
  }

  /** Leaves a finding to the next review. Ending it at once would let a client raise an event every two requests. */
  lift(key: number): void {
    if (this.#open.has(key)) this.#lifted.add(key);
  }

  /** Ends the findings whose mark was lifted and has not come back. */
  review(): void {
    for (const key of this.#lifted) this.#evidenceOrEnd(key);
    this.#lifted.clear();
  }

  /** Ends the findings that have no evidence left, without waiting for the next minute. */
  endUnfounded(): void {
    for (const key of this.#open.keys()) this.#evidenceOrEnd(key);
  }

  /** Ends the findings that have no evidence left, and updates the others. */
  nextMinute(): void {
    for (const [key, open] of this.#open) {
      const evidence = this.#evidenceOrEnd(key);
      if (evidence === undefined) continue;
      const addresses = Math.max(open.finding.addresses, open.addresses.count);
      open.finding = { ...open.finding, ...evidence, addresses };
      this.#onChange(open.finding, 'updated');
    }
  }

  #evidenceOrEnd(key: number): Evidence | undefined {
    const open = this.#open.get(key);
    const evidence = open && this.#evidenceOf(key, open.field);
    if (evidence === undefined) this.end(key);
    return evidence;
  }

  end(key: number): void {
    const open = this.#open.get(key);
    if (open === undefined) return;
    this.#open.delete(key);
    this.#room[open.field]++;
    this.#onChange(open.finding, 'ended');
  }
}
