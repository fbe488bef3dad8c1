/** The rate is packed in `rest`, and `advance` unpacks it onto the state. */
export const tokenBucket = `
local function tokenBucket()
  local function adoptRate(state, rule)
    state.limit, state.windowMs = rule.limit > 0 and rule.limit or 1, rule.windowMs
    if not rule.rate then rule.rate = packBytes('<I7I6', state.limit, state.windowMs) end
    state.rest = rule.rate
  end

  local function drain(used, extra, state, elapsedMs)
    local drained, left = divide(elapsedMs, state.limit, extra, state.windowMs)
    if drained < used then return used - drained, left end
    return 0, 0
  end

  local function drainMs(state, units, roundUp)
    return (divide(units, state.windowMs, (roundUp and state.limit - 1 or 0) - state.extra, state.limit))
  end

  local function leftOf(state, receipt)
    return drain(receipt.used, receipt.extra, state, math.max(0, state.time - receipt.time))
  end

  return {
    advance = function(state, rule, adopt)
      local hasRate = state.rest ~= ''
      if hasRate then
        state.limit, state.windowMs = unpackBytes('<I7I6', state.rest)
        hasRate = state.limit >= 1 and state.limit <= CEILING
      end
      hasRate = hasRate and state.extra < state.windowMs
      if not hasRate or state.used == 0 then state.used, state.extra = 0, 0 end
      if now > state.time then
        if hasRate then state.used, state.extra = drain(state.used, state.extra, state, now - state.time) end
        state.time = now
      end
      if hasRate and state.limit == rule.limit and state.windowMs == rule.windowMs then return end
      if not hasRate or state.used == 0 then adoptRate(state, rule)
      elseif adopt and rule.limit > 0 then
        state.extra = divide(state.extra, rule.windowMs, 0, state.windowMs)
        adoptRate(state, rule)
      end
    end,

    waitMs = function(state, rule, units)
      local missing = state.used + units - rule.capacity
      if missing > state.used then missing = state.used end
      return missing <= 0 and 0 or state.time - now + drainMs(state, missing, true)
    end,

    charge = function(state, rule, units)
      state.used = state.used + units
      if state.used > CEILING then state.used = CEILING end
    end,

    giveBack = function(state, rule, units, receipt)
      local used, extra = leftOf(state, receipt)
      state.used = state.used - math.min(units, used)
      if used <= units then state.extra = state.extra - extra end
      if state.extra < 0 then state.extra, state.used = state.extra + state.windowMs, state.used + 1 end
      if state.used <= 0 then state.used, state.extra = 0, 0 end
    end,

    idleAt = function(state)
      return state.used == 0 and 0 or state.time + drainMs(state, state.used, true)
    end,
  }, drainMs, leftOf
end
`;
