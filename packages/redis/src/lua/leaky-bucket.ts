export const leakyBucket = `
local function leakyBucket()
  local bucket, drainMs, leftOf = tokenBucket()
  local giveBack = bucket.giveBack

  bucket.waitMs = function(state, rule)
    if state.used == 0 then return 0 end
    return math.max(0, state.time - now + drainMs(state, state.used, false) - rule.aheadMs)
  end

  bucket.giveBack = function(state, rule, units, receipt)
    local used, extra = leftOf(state, receipt)
    if used == state.used and extra == state.extra then giveBack(state, rule, units, receipt) end
  end

  return bucket
end
`;
