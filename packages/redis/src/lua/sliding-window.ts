/** The older entries stay packed in `rest`, so a decision unpacks only those that it looks at. */
export const slidingWindow = `
local function log(exactUpTo)
  local ENTRY = 13
  return {
    advance = function(state, rule)
      local cutoff = now - rule.windowMs
      if state.time <= cutoff then
        state.time, state.used, state.extra, state.rest = 0, 0, 0, ''
        return
      end
      local rest, at = state.rest, 1
      while at < #rest do
        local time, count = unpackBytes('<I6I7', rest, at)
        if time > cutoff and time < state.time and count >= 1 then break end
        state.used, at = state.used - count, at + ENTRY
      end
      if at > 1 then
        state.rest = sub(rest, at)
        -- Only foreign bytes fail to add up.
        if not (state.used >= state.extra and state.used <= CEILING) then state.used, state.rest = state.extra, '' end
      end
    end,

    waitMs = function(state, rule, units)
      local missing = state.used + units - rule.capacity
      if missing <= 0 or state.used == 0 then return 0 end
      local rest = state.rest
      for at = 1, #rest, ENTRY do
        local time, count = unpackBytes('<I6I7', rest, at)
        missing = missing - count
        if missing <= 0 and time > now - rule.windowMs and time < state.time then return time + rule.windowMs - now end
      end
      return state.time + rule.windowMs - now
    end,

    charge = function(state, rule, units)
      local time, last, used = now + rule.aheadMs, state.time, state.used
      if time < last then time = last end
      if used > 0 and time ~= last then
        local merges = (rule.limit > exactUpTo or used > exactUpTo)
          and floor(time * 32 / rule.windowMs) == floor(last * 32 / rule.windowMs)
        if not merges then state.rest, state.extra = state.rest .. packBytes('<I6I7', last, state.extra), 0 end
      end
      if units > CEILING - used then units = CEILING - used end
      state.time, state.extra, state.used = time, state.extra + units, used + units
    end,

    giveBack = function(state, rule, units, receipt)
      if receipt.time <= now - rule.windowMs or receipt.time > state.time then return end
      local entries = state.rest .. packBytes('<I6I7', state.time, state.extra)
      local at = #entries - ENTRY + 1
      while at > 1 and unpackBytes('<I6', entries, at - ENTRY) >= receipt.time do at = at - ENTRY end
      local time, count = unpackBytes('<I6I7', entries, at)
      local left = units < count and packBytes('<I6I7', time, count - units) or ''
      entries = sub(entries, 1, at - 1) .. left .. sub(entries, at + ENTRY)
      state.used = state.used - math.min(units, count)
      state.time, state.extra, state.rest = 0, 0, sub(entries, 1, -ENTRY - 1)
      if #entries > 0 then state.time, state.extra = unpackBytes('<I6I7', entries, #entries - ENTRY + 1) end
      -- Again only for foreign bytes.
      if not (state.used >= state.extra and state.used <= CEILING and state.time <= now + 864e5) then
        state.time, state.used, state.extra, state.rest = 0, 0, 0, ''
      end
    end,

    idleAt = function(state, rule)
      return state.used == 0 and 0 or state.time + rule.windowMs
    end,
  }
end
`;
