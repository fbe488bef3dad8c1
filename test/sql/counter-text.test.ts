import fc from 'fast-check';
import { encodeState, State } from 'headgate/store';
import { expect, test } from 'vitest';
import { decodeCounter, encodeCounter } from '../../packages/sql/src/base/counter-text.js';

const stateWith = (fields) => Object.assign(new State(), fields);

test('the times of entries are stored as distances', () => {
  const state = stateWith({ generation: 7, time: 9000, used: 6, extra: 1, entries: [5000, 2, 7500, 3] });
  expect(encodeCounter(state)).toBe('[7,0,9000,6,1,-4000,2,2500,3]');
  expect(decodeCounter('[7,0,9000,6,1,-4000,2,2500,3]')).toEqual(stateWith({ ...state, oldest: 5000 }));
});

test('every state is read as it was written', () => {
  const [count, signed] = [fc.maxSafeNat(), fc.maxSafeInteger()];
  const pairs = fc.array(fc.tuple(count, signed), { maxLength: 200, size: 'max' });
  const states = fc.record({
    generation: count,
    lockedUntil: count,
    time: count,
    used: signed,
    extra: fc.oneof(signed, fc.double({ noNaN: true, noDefaultInfinity: true })),
    entries: pairs.map((list) => list.flat()),
  });
  fc.assert(
    fc.property(states.map(stateWith), (state) => {
      expect(encodeState(decodeCounter(encodeCounter(state)))).toBe(encodeState(state));
    }),
  );
});
