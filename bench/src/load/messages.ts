/** A response, as it was written. Header names are in lower case. */
export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** The bytes of a GET request. */
export function requestOf(headers: Record<string, string>, path = '/'): Buffer {
  const lines = Object.entries({ Host: 'localhost', Accept: '*/*', ...headers }).map((pair) =>
    pair.join(': '),
  );
  return Buffer.from([`GET ${path} HTTP/1.1`, ...lines, '', ''].join('\r\n'));
}

/** A request that the proxy forwards for a client. */
export function forwardedFor(address: string): Buffer {
  return requestOf({ 'X-Forwarded-For': address });
}

/** The status of the response that starts with this text. */
export function statusOf(response: string): number {
  return Number(response.slice(9, 12));
}

/** Reads a whole response. */
export function parseReply(response: string): Reply {
  const [head = '', body = ''] = response.split('\r\n\r\n');
  const fields = [...head.matchAll(/^([\w-]+): (.*)$/gm)];
  const headers = Object.fromEntries(fields.map(([, name = '', value = '']) => [name.toLowerCase(), value]));
  return { status: statusOf(head), headers, body };
}

/** How much of its limit the client has used, by the headers. */
export function usedBy({ headers }: Pick<Reply, 'headers'>): number {
  const read = (name: string): number => Number(headers[name] ?? headers[`x-${name}`]);
  return read('ratelimit-limit') - read('ratelimit-remaining');
}
