import { fieldError, HeadgateError, quote } from '../config/errors.js';
import type { Identity } from '../identity/identity.js';
import { fingerprint, isDeepStrictEqual } from '../runtime/platform.js';
import { CompiledPolicy, type PolicyContext } from './compile.js';
import { outlineOf } from './outline.js';
import type { Policy } from './policy.js';
import { MAX_POLICIES, parsePolicy } from './schema.js';
import { Shortlist } from './shortlist.js';
import { readField } from './when.js';

/** Numbers the registries, so that unnamed policies get different keys where limiters share a memory store. */
let registries = 0;

/** A set of policies that is ready to take the place of the current one. */
type PolicySet = ReadonlyMap<string, CompiledPolicy>;

/** A limiter's policies: those that it was given, which a reload replaces, and those written on routes. */
export class Registry {
  /** The identity fields that are built in, or that a policy has named. */
  readonly fieldNames = new Set(['client', 'apiKey', 'user', 'ip', 'plan', 'priority', 'tenant', 'risk']);
  /** The policies of scope `'app'`. It is a new array after each reload, which tells routes that there was one. */
  app: readonly CompiledPolicy[] = [];
  /** Whether any policy, now or before a reload, takes leases. */
  hasLeases = false;
  /** Whether any policy, now or before a reload, makes requests wait. */
  hasQueues = false;
  /** The names that all policies have in the store. It is a new array after each change. */
  #storedNames: readonly string[] | undefined;
  /** The units that policies have counted, now or before a reload. */
  readonly #units = new Set<string | undefined>();
  readonly #keyFields = new Set(['client']);
  readonly #builtIn = new Map<string, CompiledPolicy>();
  readonly context: PolicyContext;
  readonly #number = ++registries;
  #shortlist: Shortlist | undefined;
  #listed: PolicySet = new Map();
  readonly #inline = new Map<string, CompiledPolicy>();
  /** Names that routes use, and that a reload therefore has to keep. */
  readonly #pinned = new Set<string>();
  /** How many of the routes' policies have each origin and outline. */
  readonly #outlines = new Map<string, number>();

  constructor(context: Omit<PolicyContext, 'isPolicy'>) {
    this.context = { ...context, isPolicy: (name) => this.find(name) !== undefined };
  }

  get storedNames(): readonly string[] {
    this.#storedNames ??= [...this.all(), ...this.#builtIn.values()].map(({ storedName }) => storedName);
    return this.#storedNames;
  }

  /** Checks and compiles a set of policies, and leaves the current one in place. */
  prepare(policies: Policy | readonly Policy[]): PolicySet {
    // An earlier set of policies that failed validation may have left key spaces behind.
    this.#dropUnusedSpaces();
    const list: readonly unknown[] = Array.isArray(policies) ? policies : [policies];
    if (list.length > MAX_POLICIES) {
      throw fieldError(
        'HEADGATE_INVALID_POLICY',
        'policies',
        `has ${list.length} entries. The most is ${MAX_POLICIES}.`,
      );
    }
    const set = new Map<string, CompiledPolicy>();
    const given = new Set(list.map((policy) => (policy as Policy | null)?.name));
    let unnamed = 0;
    const kinds: string[] = [];
    for (const [index, input] of list.entries()) {
      const path = Array.isArray(policies) ? `policies[${index}]` : 'policies';
      const definition = parsePolicy(input, path);
      let name = definition.name;
      while (name === undefined || (definition.name === undefined && given.has(name))) {
        name = ++unnamed === 1 ? 'default' : `default-${unnamed}`;
      }
      if (set.has(name) || this.#inline.has(name)) throw duplicate(path, name);
      set.set(name, this.#compile(definition, name, path, this.#unnamedInList(definition, name, kinds)));
    }
    const lost = [...this.#pinned].find((name) => !set.has(name));
    if (lost !== undefined) {
      throw fieldError(
        'HEADGATE_UNKNOWN_POLICY',
        'policies',
        `lacks ${quote(lost)}, which a route names. Keep it.`,
      );
    }
    return set;
  }

  install(set: PolicySet, now: number): void {
    this.#listed = set;
    this.#storedNames = undefined;
    this.#dropUnusedSpaces();
    for (const policy of set.values()) for (const space of policy.keys.spaces) space.setWindow(policy, now);
    this.app = [...set.values()].filter((policy) => policy.definition.scope !== 'route');
    this.#shortlist = Shortlist.of(this.app);
  }

  /** Gives the app's policies, without those whose `when` the shortlist rules out for this identity. */
  appFor(identity: Identity): readonly CompiledPolicy[] {
    return this.#shortlist === undefined ? this.app : this.#shortlist.for(identity);
  }

  /**
   * Registers a route's policy, given inline or by name, and returns the name to look it up by. `origin` tells the
   * route from others, where routes are not registered in the same order in every worker.
   */
  addFromRoute(entry: Policy | string, path: string, origin?: string): string {
    if (typeof entry === 'string') {
      this.get(entry);
      if (this.#listed.has(entry)) this.#pinned.add(entry);
      return entry;
    }
    const definition = parsePolicy(entry, path);
    let name = definition.name;
    for (let number = this.#inline.size + 1; name === undefined; number++) {
      if (this.find(`route-${number}`) === undefined) name = `route-${number}`;
    }
    const known = this.find(name);
    if (known === undefined)
      this.#inline.set(
        name,
        this.#compile(definition, name, path, this.#unnamedOnRoute(definition, name, origin)),
      );
    else if (isDeepStrictEqual(known.definition, definition)) return this.addFromRoute(name, path);
    else throw duplicate(path, name);
    this.#storedNames = undefined;
    return name;
  }

  /** Compiles one of Headgate's own limits. Its keys never collide with a user's policy, and `all` leaves it out. */
  builtIn(definition: Policy & { name: string }): CompiledPolicy {
    const policy = new CompiledPolicy(definition, definition.name, `@${definition.name}`, this.context);
    this.#builtIn.set(policy.name, policy);
    this.#storedNames = undefined;
    return policy;
  }

  find(name: string): CompiledPolicy | undefined {
    return this.#listed.get(name) ?? this.#inline.get(name);
  }

  isNameOrUnit(name: string): boolean {
    return this.find(name) !== undefined || this.#units.has(name);
  }

  /** The identity's values of the fields that policies count by. */
  clientOf(identity: Identity): Record<string, string | undefined> {
    return Object.fromEntries([...this.#keyFields].map((field) => [field, readField(identity, field)]));
  }

  findInline(name: string): CompiledPolicy | undefined {
    return this.#inline.get(name);
  }

  get(name: string): CompiledPolicy {
    const policy = this.find(name);
    if (policy !== undefined) return policy;
    const known = quote(this.all().map((other) => other.name));
    throw new HeadgateError(
      'HEADGATE_UNKNOWN_POLICY',
      `There is no policy ${quote(name)}. The policies are ${known}.`,
    );
  }

  /** The named policies, each once. */
  select(names: readonly string[]): CompiledPolicy[] {
    if (!Array.isArray(names)) {
      throw fieldError('HEADGATE_INVALID_OPTION', 'policies', `is ${quote(names)}. Give a list of names.`);
    }
    return (names.length > 1 ? [...new Set(names)] : names).map((name) => this.get(name));
  }

  all(): CompiledPolicy[] {
    return [...this.#listed.values(), ...this.#inline.values()];
  }

  #dropUnusedSpaces(): void {
    this.context.spaces.keepOnly((name) => this.find(name) !== undefined || this.#builtIn.has(name));
  }

  /**
   * What stands for the name of an unnamed policy in the store. Workers keep their counts over a deploy, so there it is
   * numbered among the `earlier` ones of its kind, and a rate limit that is added in front leaves a quota as it is.
   */
  #unnamedInList(definition: Policy, name: string, earlier: string[]): string {
    if (!this.context.inWorker || definition.name !== undefined) return name;
    const kind = definition.calendar ?? (definition.algorithm === 'balance' ? 'balance' : 'rate');
    earlier.push(kind);
    return `${kind}.${earlier.filter((other) => other === kind).length}`;
  }

  /** What stands for the name of a route's unnamed policy in the store. All workers have to arrive at the same. */
  #unnamedOnRoute(definition: Policy, name: string, origin: string | undefined): string {
    if (!this.context.inWorker) return name;
    const outline = fingerprint([origin, outlineOf(definition)]);
    this.#outlines.set(outline, (this.#outlines.get(outline) ?? 0) + 1);
    return `${outline}-${this.#outlines.get(outline)}`;
  }

  #compile(definition: Policy, name: string, path: string, unnamed: string = name): CompiledPolicy {
    const { shared, inWorker } = this.context;
    if (definition.name === undefined && shared && !inWorker) {
      const problem =
        'is missing. With a shared store, give each policy a name: instances find its counters by it.';
      throw fieldError('HEADGATE_NAME_REQUIRED', `${path}.name`, problem);
    }
    this.#units.add(definition.unit);
    if (definition.queue) this.hasQueues = true;
    if (definition.lease) this.hasLeases = true;
    const { by = [], distinct = [], anchor = [], when = {} } = definition;
    for (const field of [
      by,
      distinct,
      anchor,
      definition.exemptAfterSuccess?.by ?? [],
      Object.keys(when),
    ].flat())
      this.fieldNames.add(field);
    for (const field of [by].flat()) this.#keyFields.add(field);
    const storedName =
      definition.name === undefined ? `${unnamed}@${inWorker ? '' : this.#number}` : encodeURIComponent(name);
    return new CompiledPolicy(definition, name, storedName, this.context);
  }
}

function duplicate(path: string, name: string): HeadgateError {
  const problem = `is ${quote(name)}, and so is another policy's. Rename one, or refer to that one by its name.`;
  return fieldError('HEADGATE_DUPLICATE_NAME', `${path}.name`, problem);
}
