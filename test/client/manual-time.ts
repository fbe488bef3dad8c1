import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';

const ONE_WAY_MS = 10;

/**
 * Real HTTP on a fake clock, with seeded jitter. The clock stands still while a request is on the wire, and
 * each round trip takes 20 ms of it, so counts and times are the same on any machine.
 */
export function manualTime() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'], now: 1_900_000_000_300 });
  let seed = 6;
  const random = vi.spyOn(Math, 'random').mockImplementation(() => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  });
  onTestFinished(() => {
    vi.useRealTimers();
    random.mockRestore();
  });

  const travel = () => new Promise((resolve) => setTimeout(resolve, ONE_WAY_MS));
  let wire = Promise.resolve();

  async function exchange(url, headers) {
    const res = await new Promise((resolve, reject) => get(url, { headers }, resolve).on('error', reject));
    return new Response(await text(res), { status: res.statusCode, headers: res.headers });
  }

  return {
    // Built on node:http, because the platform's fetch has timers of its own that the fake clock would fire.
    async fetch(url, init) {
      await travel();
      const answer = wire.then(() => exchange(url, init?.headers));
      wire = answer.catch(() => {});
      const response = await answer;
      await travel();
      return response;
    },

    /** Moves the clock until all the work is done, and gives its results and the time it took. */
    async run(work) {
      const start = Date.now();
      let done = false;
      const all = Promise.all(work).finally(() => {
        done = true;
      });
      all.catch(() => {});
      for (;;) {
        await wire;
        await new Promise(setImmediate);
        if (done) return { results: await all, ms: Date.now() - start };
        vi.advanceTimersToNextTimer();
        await new Promise(setImmediate);
      }
    },
  };
}
