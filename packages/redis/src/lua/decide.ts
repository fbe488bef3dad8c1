import { Op } from 'headgate/store';
import { concurrency } from './concurrency.js';
import { exact } from './exact.js';
import { fixedWindow } from './fixed-window.js';
import { leakyBucket } from './leaky-bucket.js';
import { slidingCounter } from './sliding-counter.js';
import { slidingWindow } from './sliding-window.js';
import { state } from './state.js';
import { step } from './step.js';
import { tally } from './tally.js';
import { tokenBucket } from './token-bucket.js';

/**
 * Decides a batch of stacks, in order, on one reading of the clock. The files beside this one are the twins
 * of the core's algorithms, held to them by property tests. An algorithm with no `room` has capacity − used.
 *
 * KEYS[1] holds the last reply on the caller's lane, so that a call that is sent twice runs once. ARGV[1] is
 * the program that `Batch` writes. The reply is the server's time, the call's number and an answer for each
 * step; for a call that came after its deadline, it is the time alone.
 */
export const decide = `
local call, floor, sub, byte = redis.call, math.floor, string.sub, string.byte
local packBytes, unpackBytes, keys = struct.pack, struct.unpack, KEYS
local number, deadline, keepMs, givenNow, rules, steps = unpack(cjson.decode(ARGV[1]))
local clock = call('TIME')
local micros = clock[1] * 1000000 + clock[2]
local serverNow = floor(micros / 1000)
local now = givenNow or serverNow

local values = call('MGET', unpack(keys))
local last = values[1]
if last and #last >= 16 and unpackBytes('<d', last, 9) == number then return last end
if serverNow > deadline then return packBytes('<d', serverNow) end
${exact}${state}${slidingWindow}${concurrency}${fixedWindow}${slidingCounter}${tokenBucket}${leakyBucket}${tally}${step}
-- Every call runs this file from the top, so only the algorithms in use are built.
local built = {}
for at = 1, #rules do
  local id = rules[at].id
  built[id] = built[id] or (id == 'sliding-window' and log(32)) or (id == 'token-bucket' and tokenBucket())
    or (id == 'fixed-window' and fixedWindow()) or (id == 'sliding-log' and log(10000))
    or (id == 'sliding-counter' and slidingCounter()) or (id == 'concurrency' and concurrency())
    or (id == 'leaky-bucket' and leakyBucket()) or (id == 'tally' and tally())
  rules[at].algorithm = built[id]
end

local generation, states = micros % 2 ^ 32, { false }
for at = 2, #keys do states[at] = readState(values[at], generation) end

-- A stack is its length, then a key's index and a rule's index for each step.
local answers, count, waits, at = { packBytes('<dd', serverNow, number) }, 1, {}, 1
while steps[at] do
  local first, final, admitted = at + 1, at + 2 * steps[at] - 1, true
  for step = first, final, 2 do
    local rule = rules[steps[step + 1]]
    local waitMs = weigh(states[steps[step]], rule)
    if waitMs > 0 and rule.op <= ${Op.Lease} then admitted = false end
    waits[step - at] = waitMs
  end
  for step = first, final, 2 do
    count = count + 1
    answers[count] = commit(states[steps[step]], rules[steps[step + 1]], waits[step - at], admitted)
  end
  at = final + 2
end

-- Out of memory or on a replica the first write fails, and so nothing has been written.
local reply = table.concat(answers)
call('SET', keys[1], reply, 'PX', keepMs)
local lastMs, lastText
for at = 2, #keys do
  local state = states[at]
  local rule = state.changedBy
  if rule then
    local ttlMs = rule.algorithm.idleAt(state, rule)
    ttlMs = (state.lockedUntil > ttlMs and state.lockedUntil or ttlMs) - now
    if ttlMs > 0 then
      -- Redis would format a number with 17 digits, which is slow. Under a given clock, keys must not expire by Redis's.
      if ttlMs ~= lastMs then lastMs, lastText = ttlMs, string.format('%d', math.min(ttlMs, 3e12) + (givenNow and 6e5 or 1)) end
      call('SET', keys[at], writeState(state), 'PX', lastText)
    elseif values[at] then call('DEL', keys[at]) end
  end
end
return reply
`;
