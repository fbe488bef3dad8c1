export const tally = `
local function tally()
  return {
    advance = function(state)
      if now >= state.extra then state.time, state.used, state.extra, state.rest = 0, 0, 0, '' end
    end,

    waitMs = function() return 0 end,

    charge = function(state, rule, units)
      state.used, state.extra = state.used + units, now + rule.windowMs
    end,

    giveBack = function(state, rule, units)
      state.used = math.max(0, state.used - units)
    end,

    idleAt = function(state)
      return state.used == 0 and 0 or state.extra
    end,
  }
end
`;
