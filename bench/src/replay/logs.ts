/** One made-up request. */
interface Hit {
  readonly number: number;
  readonly time: number;
  readonly ip: string;
  readonly url: string;
  readonly status: number;
}

const START = Date.UTC(2026, 2, 10);
const GAP_MS = 2;
const AGENT =
  'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36';

function common({ time, ip, url, status }: Hit): string {
  const [, day, month, year, clock] = new Date(time).toUTCString().split(' ');
  return `${ip} - - [${day}/${month}/${year}:${clock} +0000] "GET ${url} HTTP/1.1" ${status} 1534`;
}

function pino(time: number, fields: object): string {
  return JSON.stringify({ level: 30, time, pid: 4121, hostname: 'api-1', ...fields });
}

/** The lines that each server writes for a request, with its default settings. */
export const FORMATS = {
  common: (hit: Hit): string[] => [common(hit)],
  combined: (hit: Hit): string[] => [`${common(hit)} "https://example.com/orders" "${AGENT}"`],
  'pino-http': ({ number, time, ip, url, status }: Hit): string[] => [
    pino(time + 12, {
      req: {
        id: number,
        method: 'GET',
        url,
        headers: { host: 'api.example.com', 'user-agent': AGENT, accept: '*/*', 'accept-encoding': 'gzip' },
        remoteAddress: ip,
        remotePort: 51234,
      },
      res: { statusCode: status, headers: { 'content-type': 'application/json', 'content-length': '1534' } },
      responseTime: 12,
      msg: 'request completed',
    }),
  ],
  Fastify: ({ number, time, ip, url, status }: Hit): string[] => {
    const reqId = `req-${number.toString(36)}`;
    const req = { method: 'GET', url, host: 'api.example.com', remoteAddress: ip, remotePort: 51234 };
    return [
      pino(time, { reqId, req, msg: 'incoming request' }),
      pino(time + 12, {
        reqId,
        res: { statusCode: status },
        responseTime: 11.8731,
        msg: 'request completed',
      }),
    ];
  },
};

export type Format = keyof typeof FORMATS;

/**
 * The same log every time, in chunks: 500 requests a second, each up to two seconds out of order. Ten clients
 * send a tenth of them. The rest come from `clients` others, in turn.
 */
export function* logChunks(format: Format, lines: number, clients: number): Generator<string> {
  let chunk: string[] = [];
  for (let number = 0, written = 0; written < lines; number++) {
    const noise = Math.imul(number, 0x9e3779b1) >>> 0;
    const client = noise % 10 === 0 ? (noise >>> 8) % 10 : 10 + (number % clients);
    const hit = {
      number,
      time: START + number * GAP_MS + ((noise >>> 4) % 2000),
      ip: `198.${client >>> 16}.${(client >>> 8) & 255}.${client & 255}`,
      url: `/api/orders/${noise % 100_000}?page=2`,
      status: noise % 50 === 1 ? 404 : 200,
    };
    const made = FORMATS[format](hit);
    chunk.push(...made);
    written += made.length;
    if (chunk.length < 1000 && written < lines) continue;
    yield `${chunk.join('\n')}\n`;
    chunk = [];
  }
}
