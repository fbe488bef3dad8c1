import * as v from 'valibot';
import {
  addressKey,
  IPV4_SUBNET_LENGTH,
  NO_ADDRESS,
  rangeIn,
  SUBNET_LENGTH,
} from '../identity/address-key.js';
import { digest, type Identity, invalidIdentity, isDigest, plainKey, textOf } from '../identity/identity.js';
import { cutAgent, type Subject } from './keys.js';

/** The fields that name a verified client, in the order in which they are tried. */
export const ACCOUNT_FIELDS = ['client', 'apiKey', 'user'] as const;

export const anomalyFields = {
  id: v.string(),
  kind: v.picklist(['share', 'failures', 'reputation']),
  identity: v.record(v.string(), v.string()),
  share: v.number(),
  baseline: v.number(),
  addresses: v.number(),
  since: v.number(),
};

function accountText(field: string, text: string, mayBeHash: boolean): string {
  const key = mayBeHash && isDigest(text) ? text : field === 'apiKey' ? digest(text) : plainKey(text);
  return `${field.charAt(0)}${key}`;
}

/** Names a verified client by its field's first letter and its key. It never holds an API key. */
export function accountOf({ client, apiKey, user }: Identity, mayBeHash = false): string | undefined {
  if (client === undefined && apiKey === undefined && user === undefined) return undefined;
  const values = [client, apiKey, user];
  for (let at = 0; at < values.length; at++) {
    const field = ACCOUNT_FIELDS[at] as string;
    const text = textOf(values[at], field);
    if (text !== undefined) return accountText(field, text, mayBeHash);
  }
  return undefined;
}

/** What a finding is about, in the fields that `ban` and `trust` take. */
export function identityOf({ network, ip, agent, account = '' }: Subject): Record<string, string> {
  if (network !== undefined) return { subnet: network };
  if (ip !== undefined) return { ip };
  if (agent !== undefined) return { userAgent: agent };
  return { [ACCOUNT_FIELDS.find((field) => field[0] === account[0]) ?? 'client']: account.slice(1) };
}

/** The reverse of `identityOf`. Of a request's whole identity it takes the verified client, or else the address. */
export function subjectOf(identity: Identity, ipv6Subnet: number): Subject {
  const account = accountOf(identity, true);
  if (account !== undefined) return { account };
  const [ip, subnet] = [textOf(identity.ip, 'ip'), textOf(identity.subnet, 'subnet')];
  if (ip !== undefined && ip !== NO_ADDRESS) {
    const { version, length } = rangeIn(ip, 'ip');
    const isNetwork =
      version === 4 ? length === IPV4_SUBNET_LENGTH : length === SUBNET_LENGTH && length !== ipv6Subnet;
    return isNetwork
      ? { network: addressKey(ip, 'subnet', ipv6Subnet) }
      : { ip: addressKey(ip, 'ip', ipv6Subnet) };
  }
  if (subnet !== undefined) return { network: addressKey(subnet, 'subnet', ipv6Subnet) };
  if (typeof identity.userAgent === 'string') return { agent: cutAgent(identity.userAgent) };
  throw invalidIdentity(
    'identity',
    "names nobody. Give a user, an API key, an address, or an anomaly's `identity`.",
  );
}
