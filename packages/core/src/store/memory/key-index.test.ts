import fc from 'fast-check';
import { expect, test } from 'vitest';
import { State } from '../../algorithms/algorithm.js';
import { KeyIndex } from './key-index.js';
import { Slots } from './slots.js';

test('it finds what a Map finds, however keys collide', () => {
  const touches = fc.array(fc.record({ key: fc.nat(300), table: fc.nat(1) }), {
    minLength: 300,
    maxLength: 600,
  });
  const property = fc.property(touches, fc.constantFrom(1, 7, 1000), (steps, hashes) => {
    const [index, slots, model] = [new KeyIndex(), new Slots(1000), new Map()];
    for (const { key, table } of steps) {
      const [hash, id] = [key % hashes, `${table} ${key}`];
      const found = index.find(hash, table, String(key), slots, new State());
      expect(found).toBe(model.get(id) ?? -1);
      if (model.delete(id)) {
        index.remove(hash, table, found);
        slots.release(found);
      } else {
        model.set(id, slots.take(table, String(key)));
        index.add(hash, table, model.get(id));
      }
    }
  });
  fc.assert(property, { seed: 20270101, numRuns: 50 });
});
