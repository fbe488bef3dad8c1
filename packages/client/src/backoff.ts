import type { Settings } from './options.js';

/**
 * A random wait whose ceiling doubles with each step from 1. The whole range is used, because that spreads
 * clients that failed together the widest.
 */
export function backoffMs({ base, max }: Settings['backoff'], step: number): number {
  // The exponent is bounded so that a base of 0 never meets Infinity.
  return Math.random() * Math.min(max, base * 2 ** Math.min(step - 1, 40));
}
