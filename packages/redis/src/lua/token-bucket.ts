/** The rate is the first entry: `count` units drain per `oldest` milliseconds. */
export const tokenBucket = `
advance = function(adopt)
  -- Only foreign bytes have a level and no rate.
  if count == 0 or used == 0 or extra >= oldest then used, extra = 0, 0
  elseif now > time then
    local drained, left = divide(now - time, count, extra, oldest)
    if drained < used then used, extra = used - drained, left else used, extra = 0, 0 end
  end
  if now > time then time = now end
  if used == 0 then count, oldest = limit > 0 and limit or 1, windowMs
  elseif (count ~= limit or oldest ~= windowMs) and adopt and limit > 0 then
    extra, count, oldest = divide(extra, windowMs, 0, oldest), limit, windowMs
  end
  return capacity - used
end

charge = function(units)
  used = used + units
  if used > CEILING then used = CEILING end
end

local leftOf = receipts and function(receipt)
  local drained, left = divide(math.max(0, time - receipt.time), count, receipt.extra, oldest)
  if drained < receipt.used then return receipt.used - drained, left end
  return 0, 0
end

giveBack = receipts and function(units, receipt)
  local leftUsed, leftExtra = leftOf(receipt)
  used = used - math.min(units, leftUsed)
  if leftUsed <= units then extra = extra - leftExtra end
  if extra < 0 then extra, used = extra + oldest, used + 1 end
  if used <= 0 then used, extra = 0, 0 end
end

idleAt = function()
  return used == 0 and 0 or time + divide(used, oldest, count - 1 - extra, count)
end
`;
