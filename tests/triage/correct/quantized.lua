-- Correct rules on quantised values.

run_before("optimize")

--- HalvesAScale
-- site: y = DEQUANTIZE(MUL(QUANTIZE(x)@(0.03,0), i8[]{50}@(0.015625,0))@(0.03,0))
rule("HalvesAScale", "tfl.MUL", function(mul)
  local factor = mul:input(2)
  if not factor:quantization() or not factor:is_all(50) then return false end
  mul:set_input(2, 100)
  mul:input(2):set_quantization({ scales = { factor:quantization().scales[1] / 2 }, zero_points = { 0 } })
end)

--- RoundsOnceWithABudget
-- site: q = QUANTIZE(x)@(0.03,0); y = DEQUANTIZE(RELU(ADD(q, q)@(0.07,0))@(0.02,-128))
rule("RoundsOnceWithABudget", "tfl.RELU", function(relu)
  local add = relu:input(1):producer()
  if add.op ~= "tfl.ADD" or not add:quantization() then return false end
  replace(relu):with(create("tfl.ADD", add:inputs(), { fused_activation_function = "RELU" }))
end, { loss = 0.01 })
