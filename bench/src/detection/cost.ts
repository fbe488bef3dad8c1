import { addressIn, browser, Population, SHAPES, visitorAt } from '@headgate/rig/detection/population';
import { Random } from '@headgate/rig/detection/random';
import { oneAgent, randomFlood, stuffing } from '@headgate/rig/detection/scenarios';
import type { Attack } from '@headgate/rig/detection/simulation';
import { createLimiter } from 'headgate';
import { Detector, type Finding, type Visitor } from '../../../packages/core/dist/detection/detector.js';
import { medianOf, showFigure, showNumber } from '../measure/figure.js';
import { bytesHeld } from '../measure/heap.js';
import { profile } from '../measure/profile.js';
import { measureRow } from '../measure/row.js';
import type { Table } from '../report/table.js';
import { amount, settings } from '../settings.js';

/** A batch is small so that its agents are still in the cache, as they are when a server has just parsed them. */
const BATCH = 20;
const LEARNING_MS = 1_800_000;
/** Requests a second. The lower the rate, the larger the part of them that is in the detector's sample. */
const RATES = [5_000, 500, 50, 5];
const USUAL = 'Usual traffic from 20,000 clients';

/** Makes the request at a time, with the status that it gets. `adopted` is what other instances have found. */
type Traffic = ((now: number) => [Visitor, number]) & { adopted?: Partial<Finding>[] };

function kindsOfTraffic(): Record<string, Traffic> {
  const random = new Random(1);
  const population = new Population(SHAPES.site, random);
  const setting = { random, perSecond: 1, population };
  const active = Array.from({ length: 20_000 }, () => population.visitor());
  const usual = (): Visitor => active[random.below(active.length)] as Visitor;
  const answer = (): [Visitor, number] => [usual(), random.chance(0.02) ? 404 : 200];
  const during =
    (attack: Attack, share: number): Traffic =>
    (now) =>
      now > LEARNING_MS && random.chance(share) ? attack.next() : answer();
  const flood = randomFlood(setting, 1);
  const long = 'x'.repeat(8_000);
  return {
    [USUAL]: answer,
    'The same, while a scraper is marked': during(oneAgent(setting), 0.2),
    'The same, while other instances mark it and 500 addresses': Object.assign(
      during(oneAgent(setting), 0.2),
      {
        adopted: [
          { kind: 'share' as const, agent: browser(0, 96) },
          ...Array.from({ length: 500 }, (_, at) => ({ kind: 'failures' as const, ip: addressIn(at, 255) })),
        ],
      },
    ),
    'The same, while 20,000 addresses try passwords': during(stuffing(setting, 1, 20_000), 0.5),
    'Usual traffic, all of it from verified users': () => {
      const at = random.below(active.length);
      return [{ ...(active[at] as Visitor), account: `uuser-${at}` }, 200];
    },
    'A new IPv4 address and agent each time, all failing': () => [
      visitorAt(addressIn(random.below(2 ** 23), random.below(256)), `${browser(0)} ${random.next()}`),
      404,
    ],
    'A new IPv6 network and agent each time, all failing': flood.next,
    'A new agent of 8,000 characters each time': () => [
      { ...usual(), agent: `${random.next()}${long}` },
      200,
    ],
    'A new IPv6 network and such an agent each time, all failing': () => [
      { ...flood.next()[0], agent: `${random.next()}${long}` },
      404,
    ],
  };
}

/** Copies the agent and the address, since each request has just had its own parsed. */
function asParsed([{ address, agent = '', account }, status]: [Visitor, number]): [Visitor, number] {
  return [visitorAt(address?.text ?? '', Buffer.from(agent, 'latin1').toString('latin1'), account), status];
}

/** Gives the nanoseconds that one request of a batch takes, with its answer. */
function timeBatch(detector: Detector, requests: [Visitor, number][], from: number, stepMs: number): number {
  let now = from;
  const start = performance.now();
  for (const request of requests) {
    now += stepMs;
    detector.observe(request[0], now);
    detector.answered(request[0], request[1], now);
  }
  return ((performance.now() - start) * 1e6) / BATCH;
}

/**
 * Gives a request's time in the median batch, and the mean, which includes the work that is done once a minute. The
 * first half of the batches warms up.
 */
function timeOf(next: Traffic, perSecond: number): string {
  const detector = new Detector({ ipv6Subnet: 56, onChange: () => {} });
  const batches = amount(20_000, 4);
  const stepMs = 1_000 / perSecond;
  // Shares are judged only after a time of learning.
  for (let now = 0; now < LEARNING_MS; now += 200) detector.observe(next(now)[0], now);
  for (const finding of next.adopted ?? []) detector.adopt(finding as Finding, Number.POSITIVE_INFINITY);
  const times = Array.from({ length: batches }, (_, batch) => {
    const now = LEARNING_MS + batch * BATCH * stepMs;
    const requests = Array.from({ length: BATCH }, () => asParsed(next(now)));
    return timeBatch(detector, requests, now, stepMs);
  }).slice(batches / 2);
  const mean = times.reduce((sum, time) => sum + time) / times.length;
  return `${showFigure(medianOf(times), 'ns')} (${showNumber(mean)})`;
}

/** Gives the memory that a detector holds after 40 minutes of these requests, with every tenth sender banned. */
function memoryOf(next: Traffic): string {
  const requests = amount(150_000, 1_000);
  let detector: Detector | undefined = new Detector({ ipv6Subnet: 56, onChange: () => {} });
  for (let sent = 0; sent < requests; sent++) {
    const now = (sent * 2_400_000) / requests;
    const [visitor, status] = next(now);
    detector.observe(visitor, now);
    if (sent % 10 === 0) detector.penalize(visitor, 'banned', now);
    else detector.answered(visitor, status, now);
  }
  const held = bytesHeld();
  detector.findings();
  detector = undefined;
  return `${((held - bytesHeld()) / 1e6).toFixed(1)} MB`;
}

/** Times `consumeSync` on the memory store with and without detection. The two limiters take turns. */
export function measureLimiter(): Table {
  const next = kindsOfTraffic()[USUAL] as Traffic;
  const sides = [false, true].map((detect) => ({
    detect,
    limiter: createLimiter({ policies: { limit: 1e9, window: '1h' }, detect }),
    times: [] as number[],
  }));
  for (let batch = 0; batch < amount(20_000, 4); batch++) {
    for (const { limiter, times } of sides) {
      const identities = Array.from({ length: BATCH }, () => {
        const [{ address, agent, account }] = asParsed(next(0));
        return { ip: address?.text, userAgent: agent, user: account };
      });
      const start = performance.now();
      for (const identity of identities) limiter.consumeSync(identity);
      times.push(((performance.now() - start) * 1e6) / BATCH);
    }
  }
  return {
    title: 'Detection: a whole decision on usual traffic',
    columns: ['Limiter', '`consumeSync`'],
    rows: sides.map(({ detect, times }) => [
      `\`detect: ${detect}\``,
      showFigure(medianOf(times.slice(times.length / 2)), 'ns'),
    ]),
  };
}

export async function measureCost(): Promise<Table> {
  const rows: string[][] = [];
  for (const [name, next] of Object.entries(kindsOfTraffic()))
    await measureRow(`cost: ${name}`, async (row) => {
      rows.push([name, ...RATES.map((perSecond) => timeOf(next, perSecond)), memoryOf(next)]);
      if (settings.profile) console.error(await profile(row, async () => timeOf(next, 5_000)));
    });
  return {
    title: 'Detection: the cost of a request and its answer, as the median (and the mean)',
    columns: ['Traffic', ...RATES.map((perSecond) => `${perSecond.toLocaleString('en')} a second`), 'Memory'],
    rows,
  };
}
