import { expect, test } from 'vitest';
import { createLimiter } from '../limiter/create-limiter.js';
import { memoryStore } from '../store/memory/memory-store.js';

function errorOf(run) {
  try {
    run();
  } catch (error) {
    return error;
  }
  throw new Error('It did not throw.');
}

const good = { limit: 5, window: '1m' };

test.each([
  [{ max: 5, window: '1m' }, 'UNKNOWN_FIELD', 'max', 'Write limit.'],
  [{ limit: 5, windowMs: 1000 }, 'UNKNOWN_FIELD', 'windowMs', 'Write window.'],
  [{ ...good, timezone: 'UTC' }, 'UNKNOWN_FIELD', 'timezone', 'Write timeZone.'],
  [{ ...good, queue: { maxWait: 1, size: 1 } }, 'UNKNOWN_FIELD', 'queue.size', 'maxWait, maxSize'],
  [{ window: '1m' }, 'INVALID_POLICY', 'limit', 'is missing'],
  [{ ...good, limit: undefined }, 'INVALID_POLICY', 'limit', 'is missing'],
  ...[Number.NaN, '1', -1, 1.5, Number.POSITIVE_INFINITY, null].map((limit) => [
    { ...good, limit },
    'INVALID_POLICY',
    'limit',
    'a whole number',
  ]),
  [{ ...good, limit: { pro: 5 } }, 'INVALID_POLICY', 'limit.default', 'is missing'],
  [{ ...good, limit: { default: 1, pro: '5' } }, 'INVALID_POLICY', 'limit.pro', "is '5'"],
  [{ limit: 5 }, 'INVALID_POLICY', 'window', 'is missing'],
  ...['60', '1M', '1 month', '', '-1s', '0s', 0, 1.5, Number.NaN, '11y', '1h30m'].map((window) => [
    { limit: 5, window },
    'INVALID_POLICY',
    'window',
    "such as '500ms'",
  ]),
  [{ ...good, algorithm: 'sliding' }, 'INVALID_POLICY', 'algorithm', "'sliding-window'"],
  [{ ...good, calendar: 'day' }, 'INVALID_POLICY', 'window', 'calendar'],
  [{ limit: 5, calendar: 'day', timeZone: 'Mars/Olympus' }, 'INVALID_POLICY', 'timeZone', 'IANA'],
  [{ ...good, burst: 9 }, 'INVALID_POLICY', 'burst', 'token-bucket'],
  [{ ...good, algorithm: 'concurrency' }, 'INVALID_POLICY', 'window', 'Remove it'],
  [{ ...good, algorithm: 'sliding-log', limit: 10_001 }, 'INVALID_POLICY', 'limit', '10000'],
  [{ ...good, by: [] }, 'INVALID_POLICY', 'by', 'a list of 1 to 8'],
  [{ ...good, by: ['global', 'ip'] }, 'INVALID_POLICY', 'by', 'global'],
  [{ ...good, by: () => 'ip' }, 'INVALID_POLICY', 'by', "identity field's name"],
  [{ ...good, when: { plan: null } }, 'INVALID_POLICY', 'when.plan', 'true, false'],
  [{ ...good, name: 'a\r\nb' }, 'INVALID_POLICY', 'name', 'printable ASCII'],
  [{ ...good, ban: { after: 3, for: ['1m', 'long'] } }, 'INVALID_POLICY', 'ban.for[1]', "is 'long'"],
  [{ ...good, ban: { after: 3 } }, 'INVALID_POLICY', 'ban.for', 'is missing'],
  [{ ...good, warnAt: 80 }, 'INVALID_POLICY', 'warnAt', '0.8'],
  [{ ...good, rollout: 10 }, 'INVALID_POLICY', 'rollout', '0 to 1'],
  [{ ...good, lease: true, count: 'failures' }, 'INVALID_POLICY', 'lease', 'does not go with'],
])('%o is %s at %s', (policy, code, field, words) => {
  const error = errorOf(() => createLimiter({ policies: [good, policy] }));
  expect([error.code, error.path]).toEqual([`HEADGATE_${code}`, `policies[1].${field}`]);
  expect(error.message).toContain(words);
});

test.each([
  [
    {
      policies: [
        { ...good, name: 'a' },
        { ...good, name: 'a' },
      ],
    },
    'DUPLICATE_NAME',
    'policies[1].name',
  ],
  [{ policies: good, store: { kind: 'shared', apply() {} } }, 'NAME_REQUIRED', 'policies.name'],
  [{ policies: Array(1001).fill(good) }, 'INVALID_POLICY', 'policies'],
  [{ policies: 100 }, 'INVALID_POLICY', 'policies'],
  [{}, 'INVALID_OPTION', 'options.policies'],
  [undefined, 'INVALID_OPTION', 'options'],
  [good, 'UNKNOWN_FIELD', 'options.limit'],
  [{ policies: good, store: {} }, 'INVALID_OPTION', 'options.store'],
  [{ policies: good, instances: 0 }, 'INVALID_OPTION', 'options.instances'],
  [{ policies: good, share: 0 }, 'INVALID_OPTION', 'options.share'],
  [{ policies: good, shed: { maxInFlight: 5, reserve: 6 } }, 'INVALID_OPTION', 'options.shed.reserve'],
])('wrong options, case %#', (options, code, path) => {
  expect(errorOf(() => createLimiter(options))).toMatchObject({ code: `HEADGATE_${code}`, path });
});

test('an error about a client given as the store does not show its password', () => {
  const error = errorOf(() => createLimiter({ policies: good, store: { options: { password: 'hunter2' } } }));
  expect(error.message).not.toContain('hunter2');
});

test('maxKeys has to be a whole number', () => {
  expect(errorOf(() => memoryStore({ maxKeys: 0 })).path).toBe('options.maxKeys');
});

test.each([
  [500, 500],
  ['500ms', 500],
  ['1.1s', 1100],
  [' 1 Hour ', 3_600_000],
  ['15 minutes', 900_000],
  ['31d', 2_678_400_000],
])('the window %j is %i ms', (window, windowMs) => {
  expect(createLimiter({ policies: { limit: 1, window } }).describe()[0].windowMs).toBe(windowMs);
});
