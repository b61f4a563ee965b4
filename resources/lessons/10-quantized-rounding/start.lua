local LIMIT = { int8 = 128, int16 = 32768 }

-- The step of a value's grid, and its two ends.
local function grid(value)
  local q, limit = value:quantization(), LIMIT[value:dtype()]
  if not q or not limit or #q.scales > 1 then return nil end
  local step, zero = q.scales[1], q.zero_points[1]
  return { step = step, low = step * (-limit - zero),
           high = step * (limit - 1 - zero) }
end

rule("SkipGrid", "tfl.QUANTIZE", function(outer)
  local inner = outer:input(1):producer()
  if inner.op ~= "tfl.QUANTIZE" then
    return decline("its input is not a QUANTIZE", inner)
  end
  local first, middle = grid(inner:input(1)), grid(inner)
  if not first or not middle then
    return decline("it is not on a simple grid", inner)
  end
  if middle.low > first.low or middle.high < first.high then
    return decline("the middle grid clips", inner)
  end
  outer:set_input(1, inner:input(1))
end)
