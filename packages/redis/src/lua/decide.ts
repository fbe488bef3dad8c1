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

-- One table holds each key's state in turn, since making a table costs as much as a decision. It is packed
-- into values when another key needs it. ttls has an entry for each key that has to be written.
local state = { time = 0, used = 0, extra = 0, rest = '', generation = 0, lockedUntil = 0, limit = 0, windowMs = 0 }
local ttls, held, advancedBy, changedBy = { false }, nil, nil, nil
local function letGo()
  if changedBy then
    local ends = changedBy.algorithm.idleAt(state, changedBy)
    values[held], ttls[held] = writeState(state), (state.lockedUntil > ends and state.lockedUntil or ends) - now
  end
  held, advancedBy, changedBy = nil, nil, nil
end

-- A stack is its length, then a key's index and a rule's index for each step. It is run as if admitted. If
-- a step after the first refuses, its keys are put back as they were, and it is run again as refused.
local answers, count, before, at = { packBytes('<dd', serverNow, number) }, 1, {}, 1
while steps[at] do
  local size, admitted, again = steps[at], true, false
  if size > 1 then letGo() end
  repeat
    again = false
    for nth = 1, size do
      local key, rule, fitted = steps[at + 2 * nth - 1], rules[steps[at + 2 * nth]], admitted
      if key ~= held then
        letGo()
        readState(state, values[key])
        held = key
      end
      if size > 1 then before[nth], before[size + nth] = values[key], ttls[key] end
      -- The clock is read once, so a state needs advancing only once for each rule in a row.
      if rule ~= advancedBy then
        rule.algorithm.advance(state, rule, rule.op < ${Op.Peek})
        advancedBy = rule
      end
      answers[count + nth], admitted = step(state, rule, admitted)
      if rule.op ~= ${Op.Peek} then changedBy = rule end
      if fitted and not admitted and nth > 1 then
        held, advancedBy, changedBy, again = nil, nil, nil, true
        for done = 1, nth do
          key = steps[at + 2 * done - 1]
          values[key], ttls[key] = before[done], before[size + done]
        end
        break
      end
    end
  until not again
  count, at = count + size, at + 2 * size + 1
end
letGo()

-- Out of memory or on a replica the first write fails, and so nothing has been written.
local reply = table.concat(answers)
call('SET', keys[1], reply, 'PX', keepMs)
local lastMs, lastText
for key = 2, #keys do
  local ttlMs = ttls[key]
  if ttlMs and ttlMs > 0 then
    -- Redis would format a number with 17 digits, which is slow. Under a given clock, keys must not expire by Redis's.
    if ttlMs ~= lastMs then lastMs, lastText = ttlMs, string.format('%d', math.min(ttlMs, 3e12) + (givenNow and 6e5 or 1)) end
    call('SET', keys[key], values[key], 'PX', lastText)
  elseif ttlMs then call('DEL', keys[key]) end
end
return reply
`;
