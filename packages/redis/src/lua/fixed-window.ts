/** Lua has no time zones, so a quota's rule brings the boundaries of the periods around the present. */
export const fixedWindow = `
local function fixedWindow()
  local function periodOf(state, rule)
    local time, bounds = math.max(now, state.time), rule.bounds
    if not bounds then
      local start = floor(time / rule.windowMs) * rule.windowMs
      return start, start + rule.windowMs
    end
    local at = 1
    while at < #bounds - 1 and time >= bounds[at + 1] do at = at + 1 end
    return bounds[at], bounds[at + 1]
  end

  return {
    advance = function(state, rule)
      local start, finish = periodOf(state, rule)
      if state.time < start then state.used = 0 end
      state.extra = finish
    end,

    waitMs = function(state, rule, units)
      return state.used + units <= rule.capacity and 0 or state.extra - now
    end,

    charge = function(state, rule, units)
      state.time, state.used = math.max(now, state.time), math.min(state.used + units, CEILING)
    end,

    giveBack = function(state, rule, units, receipt)
      if receipt.time >= periodOf(state, rule) then state.used = math.max(0, state.used - units) end
    end,

    idleAt = function(state)
      return state.used == 0 and 0 or state.extra
    end,
  }
end
`;
