import { Op } from 'headgate/store';

/**
 * A rule here carries its step's operation, cost and receipt too. `step` is `weigh` and `commit` in one, and
 * gives the packed answer and the verdict so far.
 */
export const step = `
local function amend(state, rule)
  if rule.op == ${Op.Lock} then state.lockedUntil = rule.cost > 0 and now + rule.cost or 0
  elseif rule.op == ${Op.Reset} then
    state.time, state.used, state.extra, state.rest = 0, 0, 0, ''
    state.generation = (state.generation + 1) % 2 ^ 30
    rule.algorithm.advance(state, rule, true)
  elseif rule.receipt and rule.receipt.generation == state.generation then
    rule.algorithm.giveBack(state, rule, rule.cost, rule.receipt)
  end
end

local function step(state, rule, admitted)
  local op, algorithm, capacity, charged, waitMs = rule.op, rule.algorithm, rule.capacity, 0, 0
  local lockedMs, roomOf, waitFor = state.lockedUntil - now, algorithm.room, algorithm.waitMs
  if op <= ${Op.Peek} then
    local units = op == ${Op.Lease} and rule.need or rule.cost
    waitMs = (capacity == 0 or units > capacity) and math.huge or waitFor(state, rule, units)
    if waitMs > 0 and rule.need > rule.cost then waitMs = rule.need > capacity and math.huge or waitFor(state, rule, rule.need) end
    if lockedMs > waitMs then waitMs = lockedMs end
    if op == ${Op.Yield} and waitMs < 1 then waitMs = 1 end
    if waitMs > 0 then admitted = admitted and op > ${Op.Lease}
    elseif op < ${Op.Peek} and (admitted or op == ${Op.Attempt} or op == ${Op.ShadowAttempt}) then charged = rule.cost end
    if op == ${Op.Lease} then charged = math.min(charged, roomOf and roomOf(state, rule) or capacity - state.used) end
  else
    if op >= ${Op.Give} then amend(state, rule) end
    if op == ${Op.Add} or op == ${Op.Renew} then charged = rule.cost end
  end
  if charged > 0 then algorithm.charge(state, rule, charged) else charged = 0 end
  local room = roomOf and roomOf(state, rule) or capacity - state.used
  local resetMs = waitFor(state, rule, room > 0 and room + 1 or 1)
  local generation = lockedMs > 0 and -1 - state.generation or state.generation
  return packBytes('<dddddddd', waitMs, charged, room, resetMs, state.time, state.used, state.extra, generation), admitted
end
`;
