-- Folds a batch norm into the convolution before it. Try it on residual.pbtxt.

run_after("canonicalize")

local function constant_behind(value)
  local node = value:producer()
  if node:is_constant() then return node:constant() end
  -- At this point a filter is still on its way from TensorFlow's layout, and a weight may sit behind an Identity.
  if node.op ~= "canon.Transpose" and node.op ~= "canon.Identity" then return nil end
  local operands = {}
  for i, input in ipairs(node:inputs()) do
    operands[i] = constant_behind(input)
    if not operands[i] then return nil end
  end
  return compute(node.op, operands)
end

rule("FoldBatchNorm", "canon.BatchNorm", function(norm)
  local conv = norm:input(1):producer()
  if conv.op ~= "canon.Conv2D" then return decline("its input is not a convolution", conv) end
  if conv:use_count() > 1 then return decline("the convolution has another user", conv) end
  local filter = constant_behind(conv:input(2))
  if not filter then return decline("the filter is not a constant", conv:input(2)) end
  local parameters = {}
  for i = 2, 5 do
    parameters[i - 1] = constant_behind(norm:input(i))
    if not parameters[i - 1] then return decline("a parameter is not a constant", norm:input(i)) end
  end
  local scale, offset, mean, variance = table.unpack(parameters)

  local factor = scale * (variance + norm:get("epsilon")):rsqrt()
  local folded = conv:clone()
  folded:set_input(2, filter * factor:reshape({ -1, 1, 1, 1 }))
  replace(norm):with(create("canon.Add", { folded, offset - mean * factor }))
end, { legal_when = "The convolution has one user, and the filter and the parameters are constants." })
