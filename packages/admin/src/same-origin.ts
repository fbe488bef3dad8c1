import type { IncomingHttpHeaders } from 'node:http';

/**
 * Whether a request comes from the dashboard's own origin, or from no browser at all. It goes by headers
 * that a page cannot set, so it holds even where the app allows CORS for everybody.
 */
export function isSameOrigin(headers: IncomingHttpHeaders): boolean {
  const site = headers['sec-fetch-site'];
  if (site !== undefined) return site === 'same-origin' || site === 'none';
  // Browsers send Sec-Fetch-Site only over HTTPS and to localhost.
  const { origin } = headers;
  if (origin === undefined) return true;
  return URL.canParse(origin) && new URL(origin).host === (headers[':authority'] ?? headers.host);
}
