-- Correct rules that are tried on most nodes of any model, and apply to many.

local activation = "fused_activation_function"

rule("ConstantFirst", { "tfl.ADD", "tfl.MUL" }, function(node)
  local a, b = node:input(1), node:input(2)
  if a:is_constant() or not b:is_constant() then return decline("there is no constant to move") end
  node:set_input(1, b)
  node:set_input(2, a)
end)

rule("SplitOffRelu", { "tfl.CONV_2D", "tfl.FULLY_CONNECTED", "tfl.ADD", "tfl.MUL" }, function(node)
  if node:get(activation) ~= "RELU" then return decline("it has no RELU") end
  local plain = node:clone()
  plain:set(activation, "NONE")
  replace(node):with(create("tfl.RELU", { plain }))
end)
