import { networkOf, parseAddress } from '../identity/address.js';
import { type Identity, textOf } from '../identity/identity.js';
import type { Condition } from './policy.js';
import { SUBNET_LENGTH } from './subject.js';

function read(identity: Identity, field: string): string | undefined {
  const text = textOf(identity[field], field);
  if (field === 'ip') return text && (parseAddress(text)?.text ?? text);
  if (text !== undefined) return text;
  if (field === 'client') return read(identity, 'apiKey') ?? read(identity, 'user') ?? read(identity, 'ip');
  const address = field === 'subnet' ? parseAddress(read(identity, 'ip') ?? '') : undefined;
  return address && networkOf(address, SUBNET_LENGTH);
}

/** A policy's `when`. */
export class When {
  readonly #tests: readonly { field: string; wanted: boolean | ReadonlySet<string | undefined> }[];

  constructor(conditions: Readonly<Record<string, Condition>>) {
    this.#tests = Object.entries(conditions).map(([field, condition]) => ({
      field,
      wanted:
        typeof condition === 'boolean'
          ? condition
          : new Set([condition].flat().map((value) => read({ [field]: value }, field))),
    }));
  }

  /** With `partial`, a field that is not given counts as unknown, not as absent. */
  holds(identity: Identity, partial: boolean): boolean {
    for (const { field, wanted } of this.#tests) {
      const text = read(identity, field);
      if (text === undefined && partial) continue;
      if (typeof wanted === 'boolean' ? wanted !== (text !== undefined) : !wanted.has(text)) return false;
    }
    return true;
  }
}
