/** Lua has no time zones, so a quota's rule brings the boundaries of the periods around the present. */
export const fixedWindow = `
local function period()
  local present = now > time and now or time
  if not bounds then
    local start = present - present % windowMs
    return start, start + windowMs
  end
  local at = 1
  while at < #bounds - 1 and present >= bounds[at + 1] do at = at + 1 end
  return bounds[at], bounds[at + 1]
end

advance = function()
  local start
  start, extra = period()
  if time < start then used = 0 end
  return capacity - used
end

charge = function(units)
  if now > time then time = now end
  used = used + units
  if used > CEILING then used = CEILING end
end

giveBack = receipts and function(units, receipt)
  if receipt.time >= period() then used = math.max(0, used - units) end
end

idleAt = function()
  return used == 0 and 0 or extra
end
`;
