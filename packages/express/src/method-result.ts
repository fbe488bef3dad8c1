import { finished } from 'node:stream';
import type { NextFunction, Response } from 'express';

const WRITERS = ['setHeader', 'removeHeader', 'writeHead', 'write', 'end'];

/**
 * What a decorated method gives when it has not run: nothing, once the response is complete. Its caller may
 * go on to send that result, as NestJS does, so from then on the response ignores all writing.
 */
export function answeredElsewhere(res: Response): Promise<undefined> {
  return new Promise((resolve) => {
    finished(res, () => {
      for (const name of WRITERS) Reflect.set(res, name, () => res);
      resolve(undefined);
    });
  });
}

/** A promise that knows whether anybody has asked for its outcome. `await` asks through `then` too. */
class Watched extends Promise<unknown> {
  heeded = false;

  // biome-ignore lint/suspicious/noThenProperty: it is a promise
  override then<Value, Failure>(
    onValue?: ((value: unknown) => Value | PromiseLike<Value>) | null,
    onFailure?: ((error: unknown) => Failure | PromiseLike<Failure>) | null,
  ): Promise<Value | Failure> {
    this.heeded = true;
    return super.then(onValue, onFailure);
  }
}

/**
 * What a decorated method gives when it has had to wait. A failure goes to its caller, as it would without
 * the wait. Where the caller drops the promise, as Express 4 does, it goes to `next`.
 */
export function awaitedOrPassedOn(work: Promise<unknown>, next: NextFunction): Promise<unknown> {
  const result: Watched = new Watched((resolve, reject) => {
    work.then(resolve, (error: unknown) => setImmediate(() => (result.heeded ? reject(error) : next(error))));
  });
  return result;
}
