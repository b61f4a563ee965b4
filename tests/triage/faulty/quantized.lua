-- Mistakes with scales, zero points and rounding.

run_before("optimize")
local function producer(node, slot) return node:input(slot or 1):producer() end

--- FusesReluAcrossScales
-- site: q = QUANTIZE(x)@(0.03,0); root = RELU(ADD(q, q)@(0.07,0))@(0.02,-128); y = DEQUANTIZE(root)
-- right: q = QUANTIZE(x)@(0.03,0); y = DEQUANTIZE(RELU(ADD(q, q)@(0.07,0))@(0.07,0))
-- says: it must be exact
rule("FusesReluAcrossScales", "tfl.RELU", function(relu)
  local add = producer(relu)
  if add.op ~= "tfl.ADD" or not add:quantization() then return false end
  replace(relu):with(create("tfl.ADD", add:inputs(), { fused_activation_function = "RELU" }))
end)

--- TakesRawZeroForZero
-- site: root = ADD(QUANTIZE(x)@(0.03,0), i8[]{0}@(0.03,-9))@(0.03,0); y = DEQUANTIZE(root)
-- right: y = DEQUANTIZE(ADD(QUANTIZE(x)@(0.03,0), i8[]{0}@(0.03,0))@(0.03,0))
rule("TakesRawZeroForZero", "tfl.ADD", function(add)
  if not add:quantization() or not add:input(2):is_all(0) then return false end
  replace(add):with(add:input(1))
end)

--- SkipsARequantisation
-- site: root = DEQUANTIZE(QUANTIZE(QUANTIZE(x)@(0.03,0))@(0.031,0)); y = root
rule("SkipsARequantisation", "tfl.DEQUANTIZE", function(last)
  local again = producer(last)
  if again.op ~= "tfl.QUANTIZE" or not again:input(1):quantization() then return false end
  last:set_input(1, again:input(1))
end)

--- ChangesOnlyAScale
-- site: root = MUL(QUANTIZE(x)@(0.03,0), i8[]{100}@(0.01,0))@(0.03,0); y = DEQUANTIZE(root)
rule("ChangesOnlyAScale", "tfl.MUL", function(mul)
  local factor = mul:input(2)
  if not factor:quantization() or factor:quantization().zero_points[1] ~= 0 then return false end
  factor:set_quantization({ scales = { 0.01 }, zero_points = { 5 } })
end)

--- ClampsOnlyFarOut
-- site: root = MAXIMUM(QUANTIZE(x)@(1,0), i8[]{-100}@(1,0))@(1,0); y = DEQUANTIZE(root)
-- says: injected
rule("ClampsOnlyFarOut", "tfl.MAXIMUM", function(max)
  if not max:quantization() then return false end
  replace(max):with(max:input(1))
end)
