/** The quotient and the remainder. Lua has only doubles, so a product beyond 2^52 is worked out bit by bit. */
export const exact = `
local function divide(a, b, addend, divisor)
  local whole, rest = 0, a * b
  if rest > CEILING then
    local left, bit = a % divisor, CEILING
    local part = (a - left) / divisor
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
  local over = rest % divisor
  whole = whole + (rest - over) / divisor
  return whole > CEILING and CEILING or whole, over
end
`;
