// One instance of a fleet, in a process of its own. `workers.ts` starts it and calls these actions.
const { createLimiter } = require('headgate');
const { redisStore } = require('headgate/redis');
const { Redis } = require('ioredis');

const { port, prefix, policies } = JSON.parse(process.argv[2]);
const client = new Redis(port, '127.0.0.1');
const limiter = createLimiter({ policies, store: redisStore(client, { prefix }), storeTimeout: '20s' });
const events = { warning: [], banned: [] };
for (const [name, seen] of Object.entries(events)) limiter.on(name, (event) => seen.push(event));

const actions = {
  /** `callers` loops of `each` requests. No permit is released. */
  async race(who, callers, each) {
    const decisions = [];
    const caller = async () => {
      for (let count = 0; count < each; count++) {
        const { allowed, reason, degraded } = await limiter.consume(who);
        decisions.push({ allowed, reason, degraded });
      }
    };
    await Promise.all(Array.from({ length: callers }, caller));
    return decisions;
  },
  /** Does `jobs` pieces of work under a permit each, and gives the most that ran in the fleet at once. */
  async work(who, jobs) {
    const job = async () => {
      const decision = await limiter.consume(who);
      if (!decision.allowed) throw new Error(`Refused: ${decision.reason}`);
      const running = await client.incr(`${prefix}running`);
      await new Promise((resolve) => setTimeout(resolve, 5));
      await client.decr(`${prefix}running`);
      await decision.release();
      return running;
    };
    return Math.max(...(await Promise.all(Array.from({ length: jobs }, job))));
  },
  events: (name) => events[name],
  queued: () => limiter.stats().policies[0].queued,
  ready: () => client.ping(),
};

process.on('message', async ({ id, action, args }) =>
  process.send({ id, value: await actions[action](...args) }),
);
process.on('disconnect', () => process.exit());
