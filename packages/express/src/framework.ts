import { IncomingMessage } from 'node:http';
import type { Request, Response } from 'express';
import type { Framework, ProxySetting, Visit } from 'headgate/adapter';

/**
 * Express gives every request a new prototype, after which adding a property to it takes longer than the
 * whole decision. So visits are kept here, and `req.rateLimit` is a getter on Express's request prototype.
 */
const visits = new WeakMap<object, Visit>();
const extended = new WeakSet<object>();

const rateLimitProperty: PropertyDescriptor = {
  configurable: true,
  get(this: object): unknown {
    return visits.get(this)?.decision;
  },
  set(this: object, value: unknown): void {
    Object.defineProperty(this, 'rateLimit', { value, writable: true, enumerable: true, configurable: true });
  },
};

/** Puts the getter on the prototype that all apps' requests share, so that it survives leaving a sub-app. */
function extend(req: object): void {
  let holder = req;
  for (let next = req; next instanceof IncomingMessage; next = Object.getPrototypeOf(next)) holder = next;
  Object.defineProperty(holder, 'rateLimit', rateLimitProperty);
  if (holder !== req) extended.add(Object.getPrototypeOf(req));
}

/** Where Express keeps things. */
export const express: Framework<Request, Response> = {
  rawRequest: (req) => req,
  rawResponse: (res) => res,
  user: (req) => (req as { user?: unknown }).user ?? (req as { auth?: unknown }).auth,
  proxyOwner: (req) => Object.getPrototypeOf(req),

  proxySetting(req): ProxySetting | undefined {
    if (!req.app?.get('trust proxy')) return undefined;
    const trusts: (address: string | undefined, hop: number) => boolean = req.app.get('trust proxy fn');
    return { test: (chain) => trusts(chain.at(-1), chain.length - 1) };
  },

  visit: (req) => visits.get(req),

  keep(req, _res, visit): void {
    visits.set(req, visit);
    if (!extended.has(Object.getPrototypeOf(req))) extend(req);
  },

  answered: (res) => res.headersSent,
  getHeader: (res, name) => res.getHeader(name),
  setHeader: (res, name, value) => res.setHeader(name, value),
};
