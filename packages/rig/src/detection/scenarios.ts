import type { Visitor } from '../../../core/dist/detection/detector.js';
import { addressIn, browser, visitorAt } from './population.js';
import type { Random } from './random.js';
import type { Attack, Phase } from './simulation.js';

/** What an attack needs to know of the traffic that it is mixed into. */
export interface Setting {
  random: Random;
  perSecond: number;
  /** Draws the agent of a lawful visitor. */
  population: { agent(): string | undefined };
}

/** The first /24 that no lawful visitor comes from. */
const HOSTING = 300_000;

/** Makes `count` clients take turns, in an order that is shuffled for each round. */
function inTurns(random: Random, count: number, make: (index: number) => Visitor): () => Visitor {
  const clients = Array.from({ length: count }, (_, index) => make(index));
  let round: Visitor[] = [];
  return (): Visitor => {
    if (round.length === 0) round = [...clients];
    return round.splice(random.below(round.length), 1)[0] as Visitor;
  };
}

/** A home address, which may share its /24 with lawful visitors. */
function scattered(random: Random): string {
  return addressIn(random.below(200_000), 255);
}

/** A scraper on 500 scattered addresses with one agent, which adds `size` times the lawful rate. */
export function oneAgent({ random, perSecond }: Setting, size = 0.2, agent = browser(0, 96)): Attack {
  const next = inTurns(random, 500, () => visitorAt(scattered(random), agent));
  return { perSecond: size * perSecond, next: () => [next(), 200] };
}

/** A scraper with one agent, which moves on to a new address after this many seconds. */
export function heldAddresses({ random, perSecond }: Setting, seconds: number): Attack {
  const rate = 0.2 * perSecond;
  let sent = 0;
  let address = '';
  const next = (): [Visitor, number] => {
    if (sent++ % Math.ceil(seconds * rate) === 0) address = scattered(random);
    return [visitorAt(address, browser(0, 96)), 200];
  };
  return { perSecond: rate, next };
}

/** A scraper on 200 addresses in four /24 networks, with the agents of lawful visitors. */
export function fewNetworks({ random, perSecond, population }: Setting, size = 0.2): Attack {
  const first = HOSTING + random.below(50_000);
  const next = inTurns(random, 200, (index) =>
    visitorAt(addressIn(first + (index % 4) * 300, 1 + (index >> 2)), population.agent()),
  );
  return { perSecond: size * perSecond, next: () => [next(), 200] };
}

/** Wrong passwords from scattered addresses with lawful agents. Each address tries once in `everySeconds`. */
export function stuffing({ random, population }: Setting, everySeconds = 60, addresses = 250): Attack {
  const next = inTurns(random, addresses, () => visitorAt(scattered(random), population.agent()));
  return { perSecond: addresses / everySeconds, next: () => [next(), random.chance(0.01) ? 200 : 401] };
}

/** Doubles the traffic with requests that borrow 60 rare agents of lawful visitors, to get those visitors marked. */
export function rareAgents({ random, perSecond }: Setting): Attack {
  return { perSecond, next: () => [visitorAt(scattered(random), browser(80 + random.below(60))), 200] };
}

/** Makes each request of an attack follow a successful one from the same client. */
export function withPages(attack: Attack): Attack {
  const waiting: [Visitor, number][] = [];
  const next = (): [Visitor, number] => {
    if (waiting.length === 0) {
      const request = attack.next();
      waiting.push(request, [request[0], 200]);
    }
    return waiting.pop() as [Visitor, number];
  };
  return { perSecond: 2 * attack.perSecond, next };
}

/** Requests whose agent and IPv6 network are new each time. */
export function randomFlood({ random, perSecond }: Setting, size: number, status = 404): Attack {
  const group = (): string => (1 + random.below(0xffff)).toString(16);
  return {
    perSecond: size * perSecond,
    next: () => [
      visitorAt(
        `2${random.below(10)}00:${group()}:${group()}:${group()}::1`,
        `${browser(0)} ${random.next()}`,
      ),
      status,
    ],
  };
}

export function crowd(minutes: number): Phase {
  return { minutes, crowd: () => 5 };
}

/** An office arrives at once, and makes a fifth of the visits from one address in the busiest network. */
export function office({ random }: Setting, minutes: number): Phase {
  const { address } = visitorAt(addressIn(0, 200), undefined);
  return { minutes, change: (visitor) => (random.chance(0.2) ? { ...visitor, address } : visitor) };
}

/** The users of the three commonest agents move to a new version, all of them by the end of the phase. */
export function newVersion({ random }: Setting, minutes: number): Phase {
  const upgrades = new Map([0, 1, 2].map((rank) => [browser(rank), browser(rank, 141)]));
  const change = (visitor: Visitor, second: number): Visitor => {
    const agent = upgrades.get(visitor.agent as string);
    return agent !== undefined && random.chance(second / (minutes * 60)) ? { ...visitor, agent } : visitor;
  };
  return { minutes, change };
}

/** Traffic swings ninefold in a day. By day, up to a fifth comes from a second carrier that is silent at night. */
export function dailyCycle({ random }: Setting, hours: number): Phase {
  const daylight = (second: number): number => -Math.sin((2 * Math.PI * second) / 86_400);
  return {
    minutes: hours * 60,
    crowd: (second) => 1 + 0.8 * daylight(second),
    change: (visitor, second) =>
      random.chance(0.2 * daylight(second))
        ? visitorAt(`100.65.${random.below(3)}.${random.below(64)}`, visitor.agent, visitor.account)
        : visitor,
  };
}
