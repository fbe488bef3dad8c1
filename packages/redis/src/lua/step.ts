import { Op } from 'headgate/store';

/** A rule here carries its step's operation, cost and receipt too. `commit` gives the packed answer. */
export const step = `
local function waitFor(state, rule, units)
  if rule.capacity == 0 or units > rule.capacity then return math.huge end
  return rule.algorithm.waitMs(state, rule, units)
end

local function weigh(state, rule)
  local op = rule.op
  -- The clock is read once, so a state needs advancing only once for each rule in a row.
  if state.seen ~= rule then
    rule.algorithm.advance(state, rule, op < ${Op.Peek})
    state.seen = rule
  end
  if op > ${Op.Peek} then return 0 end
  local waitMs = waitFor(state, rule, op == ${Op.Lease} and rule.need or rule.cost)
  if waitMs > 0 and rule.need > rule.cost then waitMs = waitFor(state, rule, rule.need) end
  if state.lockedUntil - now > waitMs then waitMs = state.lockedUntil - now end
  if op == ${Op.Yield} and waitMs < 1 then return 1 end
  return waitMs
end

local function amend(state, rule)
  if rule.op == ${Op.Lock} then state.lockedUntil = rule.cost > 0 and now + rule.cost or 0
  elseif rule.op == ${Op.Reset} then
    state.time, state.used, state.extra, state.rest = 0, 0, 0, ''
    state.generation = (state.generation + 1) % 2 ^ 32
    rule.algorithm.advance(state, rule, true)
  elseif rule.receipt and rule.receipt.generation == state.generation then
    rule.algorithm.giveBack(state, rule, rule.cost, rule.receipt)
  end
end

local function commit(state, rule, waitMs, admitted)
  local op, algorithm, charged, charges = rule.op, rule.algorithm, 0, false
  local locked, roomOf = state.lockedUntil > now and 1 or 0, algorithm.room
  if op < ${Op.Peek} then charges = waitMs == 0 and (admitted or op == ${Op.Attempt} or op == ${Op.ShadowAttempt})
  else
    if op >= ${Op.Give} then amend(state, rule) end
    charges = op == ${Op.Add} or op == ${Op.Renew}
  end
  if charges then
    charged = rule.cost
    if op == ${Op.Lease} then charged = math.min(charged, roomOf and roomOf(state, rule) or rule.capacity - state.used) end
    if charged > 0 then algorithm.charge(state, rule, charged) else charged = 0 end
  end
  if op ~= ${Op.Peek} then state.changedBy = rule end
  local room = roomOf and roomOf(state, rule) or rule.capacity - state.used
  local resetMs = algorithm.waitMs(state, rule, room > 0 and room + 1 or 1)
  return packBytes('<dddddddI4B', waitMs, charged, room, resetMs, state.time, state.used, state.extra, state.generation, locked)
end
`;
