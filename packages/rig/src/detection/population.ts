import { parseAddress } from 'headgate/internal';
import type { Visitor } from '../../../core/dist/detection/detector.js';
import type { Random } from './random.js';

/** Describes a service's lawful visitors. Each fraction is a part of the visits, unless it says otherwise. */
export interface Shape {
  /** A visit has about `pages` bursts of about `burst` requests, about `pause` seconds apart. */
  pages: number;
  burst: number;
  pause: number;
  /** How many agents and networks there are, and how steeply their popularity falls. */
  agents: [count: number, skew: number];
  networks: [count: number, skew: number];
  /** Visits through a mobile carrier's NAT, which has six /24 networks. */
  carrier: number;
  ipv6: number;
  verified: number;
  /** The part of all requests that get a 404. */
  notFound: number;
  /** Visits that begin with a 401. Each one is followed by another three times in ten. */
  mistyped: number;
}

// biome-ignore format: One shape to a line reads as a table.
export const SHAPES = {
  site: { pages: 4, burst: 5, pause: 25, agents: [2_000, 1.3], networks: [200_000, 0.6], carrier: 0.15, ipv6: 0.2, verified: 0.1, notFound: 0.02, mistyped: 0.02 },
  api: { pages: 100, burst: 1, pause: 3, agents: [60, 1.2], networks: [500, 0.9], carrier: 0, ipv6: 0.05, verified: 0.5, notFound: 0.03, mistyped: 0.03 },
  app: { pages: 6, burst: 2, pause: 12, agents: [8_000, 0.9], networks: [30_000, 0.7], carrier: 0.55, ipv6: 0.3, verified: 0.3, notFound: 0.01, mistyped: 0.06 },
  shop: { pages: 7, burst: 9, pause: 40, agents: [500, 1.5], networks: [8_000, 0.8], carrier: 0.3, ipv6: 0.1, verified: 0, notFound: 0.06, mistyped: 0.01 },
} satisfies Record<string, Shape>;

const SYSTEMS = ['Windows NT 10.0; Win64; x64', 'Macintosh; Intel Mac OS X 10_15_7', 'Linux; Android 14; K'];

/** The agent of this rank in popularity. The first 30 differ in system and version, and the rest in device too. */
export function browser(rank: number, newest = 140): string {
  const device =
    rank < 30
      ? ''
      : `; Model ${Math.floor(rank / 30)
          .toString(26)
          .replace(/\d/g, (digit) => 'QRSTUVWXYZ'.charAt(Number(digit)))}`;
  const version = newest - Math.floor((rank % 30) / 3);
  return `Mozilla/5.0 (${SYSTEMS[rank % 3]}${device}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${version}.0.0.0 Safari/537.36`;
}

export function visitorAt(address: string, agent: string | undefined, account?: string): Visitor {
  return { address: parseAddress(address), agent, account, ip: 0, network: 0, client: 0, seed: undefined };
}

/** An address in the /24 of this rank. Nothing is ever sent to it. */
export function addressIn(network: number, host: number): string {
  return `${11 + (network >> 16)}.${(network >> 8) & 255}.${network & 255}.${host}`;
}

/** Draws lawful visitors. */
export class Population {
  readonly shape: Shape;
  readonly #random: Random;
  readonly #agents: string[];

  constructor(shape: Shape, random: Random) {
    this.shape = shape;
    this.#random = random;
    this.#agents = Array.from({ length: shape.agents[0] }, (_, rank) => browser(rank));
  }

  agent(): string {
    return this.#agents[this.#random.zipf(...this.shape.agents)] as string;
  }

  visitor(): Visitor {
    const account = this.#random.chance(this.shape.verified) ? `user-${this.#random.below(1e6)}` : undefined;
    return visitorAt(this.#address(), this.agent(), account);
  }

  #address(): string {
    const random = this.#random;
    if (random.chance(this.shape.carrier)) return `100.64.${random.below(6)}.${random.below(64)}`;
    const network = random.zipf(...this.shape.networks);
    if (!random.chance(this.shape.ipv6)) return addressIn(network, 1 + random.below(254));
    return `2001:db8:${(network & 0xffff).toString(16)}:${random.below(256).toString(16)}00::1`;
  }
}
