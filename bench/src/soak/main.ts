import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { temporaryFolder } from '../apps/stores.js';
import { type Check, healthChecks, limitChecks, storeChecks } from './checks.js';
import { BREAKABLE, type Breakable, injectFaults } from './faults.js';
import { Fleet } from './fleet.js';
import { type Health, health, readStore } from './instance.js';
import { Ledger } from './ledger.js';
import { INSTANCES, OWNER } from './routes.js';
import { send, Traffic } from './traffic.js';

const USAGE = `npm run soak -- [store…] [--seconds N]

Stores: ${Object.keys(BREAKABLE).join(', ')}. By default all of them run, side by side.

  --seconds N  How long traffic is sent in all. The default is 150. Under 60, a round has only some of the faults,
               and the traffic may be too little to reach every limit.`;

const ROUNDS = 3;
/** This is long enough for the permits of lost replies and of killed instances to lapse. */
const SETTLE_MS = 14_000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: 'string', default: '150' } },
});
const seconds = Number(values.seconds);
const stores = positionals.length > 0 ? positionals : Object.keys(BREAKABLE);

function report(checks: readonly Check[]): void {
  for (const [claim, holds] of checks) {
    console.log(`${holds ? 'ok  ' : 'FAIL'} ${stores[0]}: ${claim}`);
    if (!holds) process.exitCode = 1;
  }
}

/** Repeats the checks until all of them hold or the time is up, and gives the last results. */
async function settled(check: () => Promise<Check[]>): Promise<Check[]> {
  for (const deadline = performance.now() + SETTLE_MS; ; await sleep(500)) {
    const checks = await check().catch((error): Check[] => [[`the store answers: ${error.message}`, false]]);
    if (checks.every(([, holds]) => holds) || performance.now() > deadline) return checks;
  }
}

async function soak({ place, faults }: Breakable): Promise<void> {
  const quota = Math.ceil(seconds * 2);
  const ledger = new Ledger(join(temporaryFolder(), 'ledger'));
  const fleet = new Fleet(place, ledger, quota);
  const traffic = new Traffic(fleet);
  for (let count = 0; count < INSTANCES; count++) await fleet.add();

  const ownerSignsIn = async (): Promise<Check> => {
    const status = await send({ port: fleet.ports[0] as number, route: 'login', ...OWNER });
    return [`the account's owner can sign in: ${status}`, status === '200'];
  };
  report(await settled(async () => [await ownerSignsIn()]));

  const healths: Health[][] = [];
  for (let round = 1; round <= ROUNDS; round++) {
    const killed = fleet.killed;
    // A short run deals the faults out over its rounds.
    const due = faults(fleet, round).filter((_, at) => seconds >= 60 || at % ROUNDS === round - 1);
    const endings = await traffic.sendUntil(injectFaults(due, (seconds * 1000) / ROUNDS));
    const summary = [...endings].sort().map(([ending, count]) => `${ending}: ${count}`);
    const answered = !endings.has('unanswered') && (fleet.killed > killed || !endings.has('cut off'));
    report([
      [
        `round ${round} had no 500 and no lost request (${summary.join(', ')})`,
        answered && !endings.has('500'),
      ],
    ]);
    report(
      await settled(async () => {
        await traffic.redeliver();
        const [stored] = await Promise.all(fleet.onEach(readStore));
        const instances = await Promise.all(fleet.onEach(health));
        healths[round - 1] = instances;
        const unfinished = instances.map((each) => each.unfinished);
        return [
          [
            `no permit, waiter or job is left in an instance: ${unfinished}`,
            unfinished.every((count) => count === 0),
          ],
          ...(stored ? storeChecks(stored, ledger.read(), traffic) : []),
          await ownerSignsIn(),
        ];
      }),
    );
  }
  report(limitChecks(ledger.read(), traffic, quota, fleet.ports.length / INSTANCES));
  // An instance that was started during the first round has not warmed up by its end.
  report(healthChecks(healths[fleet.killed > 0 ? 1 : 0] ?? [], healths.at(-1) ?? []));
}

async function main(): Promise<void> {
  const starts = stores.map((store) => BREAKABLE[store]);
  if (!(seconds > 0) || starts.includes(undefined)) {
    console.error(USAGE);
    process.exit(2);
  }
  if (starts.length === 1 && starts[0]) {
    await soak(await starts[0]());
    // The instances and the servers end with this process.
    process.exit();
  }
  // Each store gets a process, because the workers of one primary would be one app.
  const exits = await Promise.all(
    stores.map((store) => once(fork(__filename, [store, `--seconds=${seconds}`]), 'exit')),
  );
  const failed = stores.filter((_, at) => exits[at]?.[0] !== 0);
  console.log(failed.length > 0 ? `\nThe soak failed on ${failed.join(', ')}.` : '\nEvery check holds.');
  process.exitCode = failed.length > 0 ? 1 : 0;
}

// A store's process ends if the one that started it does.
process.once('disconnect', () => process.exit(1));
void main();
