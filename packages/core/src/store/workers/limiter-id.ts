import { outlineOf } from '../../policy/outline.js';
import type { Policy } from '../../policy/policy.js';
import { clusterWorker, fingerprint } from '../../runtime/platform.js';
import type { Records } from '../store.js';
import { Sources } from './call-site.js';
import { type Description, findPredecessors, type KnownLimiter, keyOf } from './predecessors.js';
import { NO_DEADLINE } from './workers-store.js';

const LIMITERS = 'limiters';
/** A limiter's description is kept for as long as the primary runs. */
const KEPT_MS = 2 ** 45;
/** A worker that makes more limiters than this on one line, with equal policies, is making one for each task. */
const MAX_REPEATS = 100;

/** Gives this worker's limiters the ids that the same limiters have in the other workers. */
export class LimiterIds {
  readonly #records: Required<Records>;
  readonly #sources = new Sources();
  readonly #repeats = new Map<string, number>();
  readonly #taken = new Set<string>();
  /** The limiters that have no id yet, each with the function that gives it one. */
  readonly #waiting = new Map<Description, (id: string) => void>();
  #made = 0;
  #latest: Promise<void> = Promise.resolve();

  constructor(records: Required<Records>) {
    this.#records = records;
  }

  /** Describes the limiter that is being made now. It throws if the other workers could not tell which one it is. */
  describe(policies: readonly Policy[]): Description {
    const place = { ...this.#sources.currentSite(), policies: fingerprint(policies) };
    const repeat = this.#repeats.get(fingerprint(place)) ?? 0;
    const isLazy = clusterWorker()?.state === 'listening';
    if (repeat >= (isLazy ? 1 : MAX_REPEATS))
      throw new Error(
        'It was made on the same line as another with equal policies. Give them different names.',
      );
    this.#repeats.set(fingerprint(place), repeat + 1);
    return {
      ...place,
      outlines: policies.map((policy) => outlineOf({ ...policy })),
      names: policies.filter((policy) => policy?.name !== undefined).map(outlineOf),
      repeat,
      order: this.#made++,
      isLazy,
      madeAt: Date.now(),
    };
  }

  /** Finds the id of a limiter. One lookup runs at a time, so that no two limiters take the same id. */
  idOf(description: Description): Promise<string> {
    if (this.#waiting.size === 0) this.#latest = this.#latest.then(() => this.#findWaiting());
    return new Promise((resolve) => this.#waiting.set(description, resolve));
  }

  /**
   * The first worker to make a limiter chooses its id for all. That is the id of its predecessor from before a deploy,
   * so that the counts go on, or else a new one.
   */
  async #findWaiting(): Promise<void> {
    const records = this.#records;
    const known = (await records.list(LIMITERS, NO_DEADLINE)).filter(({ id }) => !this.#taken.has(id));
    const waiting = new Map(this.#waiting);
    this.#waiting.clear();
    const earlier = known.map(({ id, text }) => ({ ...JSON.parse(text), id }));
    const predecessors = findPredecessors([...waiting.keys()], earlier, this.#sources);
    // The best matches go first, so that another limiter's claim from an earlier deploy cannot take their ids.
    for (const own of new Set([...predecessors.keys(), ...waiting.keys()])) {
      const id = await this.#choose(keyOf(own), predecessors.get(own));
      this.#taken.add(id);
      await records.put(LIMITERS, { id, text: JSON.stringify(own), ttlMs: KEPT_MS }, NO_DEADLINE);
      waiting.get(own)?.(id);
    }
  }

  /** Gives the id that the first worker with this key chose. */
  async #choose(key: string, predecessor: KnownLimiter | undefined): Promise<string> {
    if (predecessor !== undefined && keyOf(predecessor) === key && !this.#taken.has(predecessor.id))
      return predecessor.id;
    // Two workers may each be making a limiter that could continue this one, and only the first may do so.
    const heir = predecessor && (await this.#claim(`${predecessor.id} at ${predecessor.madeAt}`, key));
    const inherited = heir === key ? predecessor?.id : undefined;
    // A claim may be from an earlier deploy, and its id may have passed to another limiter since.
    for (let attempt = 1; ; attempt++) {
      const claim = attempt === 1 ? key : `${key}-${attempt}`;
      const id = await this.#claim(
        claim,
        inherited === undefined || this.#taken.has(inherited) ? claim : inherited,
      );
      if (!this.#taken.has(id)) return id;
    }
  }

  /** Gives the text that the first worker to make this claim gave. */
  #claim(id: string, text: string): Promise<string> {
    return this.#records.claim({ id, text, ttlMs: KEPT_MS }, NO_DEADLINE);
  }
}
