/**
 * The stored format, version 1. All numbers are unsigned and little-endian. The first byte is the version × 16 + the layout:
 *
 * - 0: generation (4 bytes), time (6), used (7), extra (7), then `rest`, in entries of 13
 * - 1: the same, with the end of a lock (6) before `rest`
 * - 2: generation, time, and one byte that is both used and extra. A log's first hits fit Redis's smallest string.
 *
 * Anything else, and any number that no algorithm could have written, is foreign and reads as an empty state.
 */
export const state = `
local function readState(state, value)
  local layout = value and byte(value)
  local size, generation, time, used, extra, lockedUntil, at = value and #value, 0, 0, 0, 0, 0, nil
  if layout == 18 and size == 12 then
    generation, time, used, at = unpackBytes('<I4I6B', value, 2)
    extra = used
  elseif layout == 16 and size % 13 == 12 and size >= 25 then
    generation, time, used, extra, at = unpackBytes('<I4I6I7I7', value, 2)
  elseif layout == 17 and size % 13 == 5 and size >= 31 then
    generation, time, used, extra, lockedUntil, at = unpackBytes('<I4I6I7I7I6', value, 2)
  end
  if at and generation < 2 ^ 30 and time <= now + 864e5 and used <= CEILING and extra <= CEILING and lockedUntil <= now + 4e11 then
    state.rest = at > size and '' or sub(value, at)
  else
    generation, time, used, extra, lockedUntil, state.rest = micros % 2 ^ 30, 0, 0, 0, 0, ''
  end
  state.generation, state.time, state.used, state.extra, state.lockedUntil = generation, time, used, extra, lockedUntil
end

local function writeState(state)
  local used, rest = state.used, state.rest
  if state.lockedUntil > now then
    return packBytes('<BI4I6I7I7I6', 17, state.generation, state.time, used, state.extra, state.lockedUntil) .. rest
  elseif rest == '' and used == state.extra and used < 256 then
    return packBytes('<BI4I6B', 18, state.generation, state.time, used)
  end
  return packBytes('<BI4I6I7I7', 16, state.generation, state.time, used, state.extra) .. rest
end
`;
