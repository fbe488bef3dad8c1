import type { Identity } from '../identity/identity.js';
import type { CompiledPolicy } from './compile.js';
import { readField } from './when.js';

/** Fewer policies are tested as fast one by one. */
const WORTH_FROM = 3;

/** Narrows a list of policies by the field that most of their `when`s name values of, as one per plan or tenant does. */
export class Shortlist {
  readonly #field: string;
  /** For a value that no policy names. */
  readonly #others: readonly CompiledPolicy[];
  /** A list is made when its value is first seen. */
  readonly #byValue = new Map<string | undefined, readonly CompiledPolicy[] | null>();
  readonly #policies: readonly CompiledPolicy[];

  private constructor(policies: readonly CompiledPolicy[], field: string) {
    this.#field = field;
    this.#policies = policies;
    this.#others = policies.filter(({ when }) => !when?.values.has(field));
    for (const { when } of policies)
      for (const value of when?.values.get(field) ?? []) this.#byValue.set(value, null);
  }

  /** Nothing, where it would not pay. */
  static of(policies: readonly CompiledPolicy[]): Shortlist | undefined {
    const counts = new Map<string, number>();
    for (const { when } of policies)
      for (const field of when?.values.keys() ?? []) counts.set(field, (counts.get(field) ?? 0) + 1);
    const [best] = [...counts].sort((a, b) => b[1] - a[1]);
    return best !== undefined && best[1] >= WORTH_FROM ? new Shortlist(policies, best[0]) : undefined;
  }

  /** The policies that may apply, in their order. Each one's `when` still has the last word. */
  for(identity: Identity): readonly CompiledPolicy[] {
    let value: string | undefined;
    try {
      value = readField(identity, this.#field);
    } catch {
      // A wrong value is an error only where a `when` gets as far as reading it.
      return this.#policies;
    }
    const list = this.#byValue.get(value);
    return list === null ? this.#list(value) : (list ?? this.#others);
  }

  #list(value: string | undefined): readonly CompiledPolicy[] {
    const list = this.#policies.filter(({ when }) => when?.values.get(this.#field)?.has(value) ?? true);
    this.#byValue.set(value, list);
    return list;
  }
}
