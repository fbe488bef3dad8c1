/** Follows the token bucket's text, and wraps two of its functions. */
export const leakyBucket = `
local advanceMeter, giveBackToMeter = advance, giveBack

advance = function(adopt)
  local room = advanceMeter(adopt)
  local late = used > 0 and time - now + divide(used, oldest, -extra, count) > aheadMs
  return room, late and -1 or capacity
end

giveBack = receipts and function(units, receipt)
  local leftUsed, leftExtra = leftOf(receipt)
  if leftUsed == used and leftExtra == extra then giveBackToMeter(units, receipt) end
end
`;
