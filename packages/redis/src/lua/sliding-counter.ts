export const slidingCounter = `
local function slidingCounter()
  local function endOf(rule, time)
    return (floor(time / rule.windowMs) + 1) * rule.windowMs
  end

  local function room(state, rule)
    local overlapMs = endOf(rule, state.time) - state.time
    return rule.capacity - state.used - divide(state.extra, overlapMs, rule.windowMs - 1, rule.windowMs)
  end

  return {
    advance = function(state, rule)
      if now <= state.time then return end
      local passedMs = endOf(rule, now) - endOf(rule, state.time)
      if passedMs > 0 then state.extra, state.used = passedMs == rule.windowMs and state.used or 0, 0 end
      state.time = now
    end,

    room = room,

    waitMs = function(state, rule, units)
      if units <= room(state, rule) or units > rule.capacity then return 0 end
      local finish, spare = endOf(rule, state.time), rule.capacity - units
      if state.used <= spare then return finish - divide(spare - state.used, rule.windowMs, 0, state.extra) - now end
      return finish + rule.windowMs - divide(spare, rule.windowMs, 0, state.used) - now
    end,

    charge = function(state, rule, units)
      state.used = math.min(state.used + units, CEILING)
    end,

    giveBack = function(state, rule, units, receipt)
      if receipt.time <= state.time - rule.windowMs then return end
      if endOf(rule, receipt.time) == endOf(rule, state.time) then state.used = math.max(0, state.used - units)
      else state.extra = math.max(0, state.extra - units) end
    end,

    idleAt = function(state, rule)
      if state.used > 0 then return endOf(rule, state.time) + rule.windowMs end
      return state.extra > 0 and endOf(rule, state.time) or 0
    end,
  }
end
`;
