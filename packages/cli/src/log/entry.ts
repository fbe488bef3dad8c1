/** How a request ended. Fastify tells that on a later line, so it may be filled in afterwards. */
export interface Ending {
  /** Absent where the log does not say, or the client had left. */
  status: number | undefined;
  durationMs: number | undefined;
}

/** One request, as a log tells it. */
export interface Entry {
  /** When it arrived, in epoch milliseconds. */
  readonly time: number;
  /** The address, or host name, that the connection came from. */
  readonly peer: string;
  /** The header in which proxies name the client. */
  readonly forwarded: string | undefined;
  readonly method: string | undefined;
  readonly url: string | undefined;
  /** Identity fields, such as `user`. */
  readonly fields: Readonly<Record<string, string>> | undefined;
  readonly ending: Ending;
}

/** Why a line is skipped. Each completes "the line …". */
export const Fault = {
  format: 'is not in common, combined or JSON Lines format',
  json: 'is not valid JSON',
  time: 'has no time, or one that is not a date with its offset',
  address: 'has no client address',
  binary: 'has NUL bytes (UTF-16, or compressed but not with gzip)',
  long: 'is too long',
  late: 'is more than a minute out of order',
  gzip: 'is where the gzip data breaks off',
} as const;
export type Fault = (typeof Fault)[keyof typeof Fault];

/** A request; a fault; or nothing, for a line that is sound but no request. */
export type Reading = Entry | Fault | undefined;

/** nginx's status for a client that left before the answer. */
const CLIENT_LEFT = 499;

export function toStatus(value: unknown): number | undefined {
  const status = typeof value === 'string' || typeof value === 'number' ? Number(value) : 0;
  return Number.isInteger(status) && status >= 100 && status <= 599 && status !== CLIENT_LEFT
    ? status
    : undefined;
}
