import { Op } from 'headgate/store';
import { KEY_SPAN } from '../format.js';
import { chooseAlgorithm } from './algorithms.js';
import { packState, readState, state } from './state.js';
import { answer, commit, weigh } from './step.js';

/** Expiries are rounded up to this, so that many keys share one and it is formatted once. */
const EXPIRY_GRAIN_MS = 250;

/**
 * Decides a batch of stacks, in order, on one reading of the clock. The files beside this one are the twins
 * of the core's algorithms, held to them by property tests. The parts of a step are spliced into the loop,
 * where their state is in registers.
 *
 * KEYS[1] holds the last reply on the caller's lane, so that a call that is sent twice runs once. ARGV[1] is
 * the program that `Batch` writes. The reply is the server's time, the call's number and an answer for each
 * step; for a call that came after its deadline, it is the time alone.
 */
export const decide = `
local call, floor, sub, unpack, keys = redis.call, math.floor, string.sub, unpack, KEYS
local packBytes, unpackBytes, CEILING = struct.pack, struct.unpack, 2 ^ 52
local number, deadline, keepMs, givenNow, receipts, rules, steps = unpack(cjson.decode(ARGV[1]))
local clock = call('TIME')
local micros = clock[1] * 1000000 + clock[2]
local serverNow = floor(micros / 1000)
local now = givenNow or serverNow

local values = call('MGET', unpack(keys))
local last = values[1]
if last and #last >= 16 and unpackBytes('<d', last, 9) == number then return last end
if serverNow > deadline then return packBytes('<d', serverNow) end
${state}
local loaded, id, op, cost, need, limit, capacity, windowMs, aheadMs, endsStack, bounds, receipt
local built, chosen, advance, charge, giveBack, idleAt = {}

-- What is to be written, by key: a whole value, a head to go over it or over the stored one, and its end.
local wholes, heads, ends = {}, { false, false }, { false, false }
-- A stack is run as if admitted. If a later step refuses, its keys are put back, and it is run as refused.
local answers, before, at, start, admitted = { packBytes('<dd', serverNow, number), '' }, {}, 1, 1, true
while steps[at] do
  local key = steps[at] % ${KEY_SPAN}
  if steps[at] - key ~= loaded then
    loaded = steps[at] - key
    id, op, cost, need, limit, capacity, windowMs, aheadMs, endsStack, bounds, receipt = unpack(rules[loaded / ${KEY_SPAN}])
    if id ~= chosen then
      if chosen and not built[chosen] then built[chosen] = { advance, charge, giveBack, idleAt } end
      chosen = id
      ${chooseAlgorithm}
    end
  end
  local head, whole = heads[key], false
  value = wholes[key] or values[key]
  ${readState}${weigh}
  if not fits and admitted and op <= ${Op.Lease} and at > start then
    for done = start, at - 1 do
      local saved = (done - start) * 3
      key = steps[done] % ${KEY_SPAN}
      wholes[key], heads[key], ends[key] = before[saved + 1], before[saved + 2], before[saved + 3]
    end
    at, admitted = start, false
  else
    if not endsStack then
      local saved = (at - start) * 3
      before[saved + 1], before[saved + 2], before[saved + 3] = wholes[key] or false, head or false, ends[key] or false
    end
    ${commit}${packState}${answer}
    if op ~= ${Op.Peek} then
      if whole then wholes[key], heads[key] = whole, false else heads[key] = head end
      local idle = idleAt()
      ends[key] = lockedUntil > idle and lockedUntil or idle
    end
    at = at + 1
    if endsStack then start, admitted = at, true
    elseif not fits and op <= ${Op.Lease} then admitted = false end
  end
end

-- Out of memory or on a replica the first write fails, and so nothing has been written.
local reply = table.concat(answers)
call('SET', keys[1], reply, 'PX', keepMs)
-- Under a given clock, keys must not expire by Redis's.
local shift, texts = serverNow - now + (givenNow and 6e5 or 0) + ${EXPIRY_GRAIN_MS}, {}
for key = 2, #keys do
  local expiry, name = ends[key], keys[key]
  if expiry and expiry > now then
    expiry = (expiry < now + 3e12 and expiry or now + 3e12) + shift
    expiry = expiry - expiry % ${EXPIRY_GRAIN_MS}
    local text, whole, head = texts[expiry], wholes[key], heads[key]
    if not text then
      -- Redis would format a number with 17 digits, which is slow.
      text = string.format('%d', expiry)
      texts[expiry] = text
    end
    if whole then call('SET', name, whole, 'PXAT', text) else call('PEXPIREAT', name, text) end
    if head then call('SETRANGE', name, '0', head) end
  elseif expiry then call('DEL', name) end
end
return reply
`;
