/** Doubles are all that Lua has, so a product beyond 2^52 is worked out one bit at a time. */
export const exact = `
local CEILING = 2 ^ 52

local function divide(a, b, addend, divisor)
  local whole, rest = 0, a * b
  if rest > CEILING then
    local part = floor(a / divisor)
    local left, bit = a - part * divisor, CEILING
    rest = 0
    while bit >= 1 do
      whole, rest = whole * 2, rest * 2
      if rest >= divisor then whole, rest = whole + 1, rest - divisor end
      if b >= bit then
        b, whole, rest = b - bit, whole + part, rest + left
        if rest >= divisor then whole, rest = whole + 1, rest - divisor end
      end
      bit = bit / 2
    end
  end
  rest = rest + addend
  local more = floor(rest / divisor)
  whole = whole + more
  if whole > CEILING then whole = CEILING end
  return whole, rest - more * divisor
end
`;
