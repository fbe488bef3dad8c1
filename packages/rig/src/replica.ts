import type { RedisServer } from './server.js';
import { waitFor } from './wait-for.js';

/** Resolves once `replica` has its master's data, and follows it. */
export async function waitForSync(replica: RedisServer): Promise<void> {
  await waitFor('the replica to be in sync', async () =>
    (await replica.command<string>('INFO', 'replication')).includes('master_link_status:up'),
  );
}
