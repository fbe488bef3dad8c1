import { expect, test } from 'vitest';
import { storeConformance } from '../../testing/conformance.js';
import { memoryStore } from './memory-store.js';

for (const { name, run } of storeConformance(() => memoryStore())) test(name, run);

test('the suite fails a store that forgets', async () => {
  const cases = storeConformance(() => ({
    kind: 'local',
    size: 0,
    apply: (stack, clock) => memoryStore().apply(stack, clock),
  }));
  await expect(cases[0].run()).rejects.toMatchObject({ code: 'ERR_ASSERTION' });
});
