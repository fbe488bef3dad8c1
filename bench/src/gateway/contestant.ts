import { type Remote, remoteContestant } from '../http/remote.js';
import type { Contestant } from '../measure/turns.js';

/** The service on this port, and the headers with which a proxy asks it about a client's request. */
export function serviceAt(port: number): Remote {
  const headersFor = (address: string): Record<string, string> => ({
    'X-Forwarded-For': address,
    'X-Forwarded-Method': 'GET',
    'X-Forwarded-Uri': '/users/42/posts?page=2',
    'X-User': `user-${address}`,
  });
  return { port, path: '/check', headersFor };
}

/** Sends a proxy's questions to a server in another process. `counts` says whether that is the service. */
export function gatewayContestant(port: number, counts: boolean): Promise<Contestant> {
  return remoteContestant(serviceAt(port), counts);
}
