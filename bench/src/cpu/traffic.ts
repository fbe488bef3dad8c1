import { ONE, type Quotas, SCARCE, THREE } from '../load/quotas.js';

/** The traffic of one row. */
export interface Traffic {
  quotas: Quotas;
  family: 'IPv4' | 'IPv6';
  status: 200 | 429;
}

/** The most common traffic. */
export const PLAIN: Traffic = { quotas: ONE, family: 'IPv4', status: 200 };

/** The rows that are measured on each framework. */
export const TRAFFIC: Record<string, Traffic> = {
  'admitted, IPv4': PLAIN,
  'admitted, IPv6': { ...PLAIN, family: 'IPv6' },
  'refused, IPv4': { quotas: SCARCE, family: 'IPv4', status: 429 },
  'refused, IPv6': { quotas: SCARCE, family: 'IPv6', status: 429 },
  '3 policies': { ...PLAIN, quotas: THREE },
};
