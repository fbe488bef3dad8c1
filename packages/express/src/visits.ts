import type { Visit } from 'headgate/adapter';

/** A constructor that returns another object makes that the `this` of a subclass, private fields and all. */
class Host {
  constructor(host: object) {
    // biome-ignore lint/correctness/noConstructorReturn: that is its one job
    return host;
  }
}

/** A private field that no other code can see. A `WeakMap` would keep each request alive through a collection. */
class Visited extends Host {
  readonly #visit: Visit;

  constructor(host: object, visit: Visit) {
    super(host);
    this.#visit = visit;
  }

  static visitOn(host: object): Visit | undefined {
    return #visit in host ? host.#visit : undefined;
  }
}

/** An object that belongs to this request alone, has a common shape and, unlike `res.locals`, is never replaced. */
function hostOf(req: object): object {
  return Reflect.get(req, 'rawHeaders') ?? req;
}

export function visitOf(req: object): Visit | undefined {
  return Visited.visitOn(hostOf(req));
}

export function keepVisit(req: object, visit: Visit): void {
  new Visited(hostOf(req), visit);
}
