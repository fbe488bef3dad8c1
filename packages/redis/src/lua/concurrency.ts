export const concurrency = `
local function concurrency()
  local permits = log(32)
  permits.waitMs = function(state, rule, units)
    return (state.used == 0 or state.used + units <= rule.capacity) and 0 or 1000
  end
  return permits
end
`;
