import type { Answers, Failure } from './wire.js';

const TIMEOUT_MS = 10_000;

/** Calls the JSON API: a POST if there is a body. It rejects with an error that an operator can read. */
export async function call<Name extends keyof Answers>(name: Name, body?: object): Promise<Answers[Name]> {
  const response = await fetch(new URL(`../api/${name}`, import.meta.url), {
    signal: AbortSignal.timeout(TIMEOUT_MS),
    ...(body && {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    }),
  }).catch(() => {
    throw new Error('The server does not answer.');
  });
  // What stands in front of the dashboard, such as a login or a proxy, may answer in its own way.
  const answer: unknown = await response.json().catch(() => undefined);
  if (response.ok && answer !== undefined) return answer as Answers[Name];
  const { message } = (answer ?? {}) as Partial<Failure>;
  throw new Error(message ?? `The server answered ${response.status}. You may have to log in again.`);
}

/** Runs `task` now, and again `pauseMs` after each run, except while the tab is hidden. */
export async function poll(pauseMs: number, task: () => Promise<void>): Promise<never> {
  for (;;) {
    await task();
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
    if (document.hidden) {
      await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
    }
  }
}
