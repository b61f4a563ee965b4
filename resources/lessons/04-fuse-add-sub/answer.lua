local ACTIVATION = "fused_activation_function"

rule("FuseBias", { "tfl.ADD", "tfl.SUB" }, function(node)
  local conv = node:input(1):producer()
  if conv.op ~= "tfl.CONV_2D" or conv:use_count() > 1 then
    return decline("it has no convolution to itself", conv)
  end
  if conv:get(ACTIVATION) ~= "NONE" then
    return decline("an activation is in the way", conv)
  end
  local amount = per_channel(node:input(2), conv)
  if not amount or not conv:input(3):is_constant() then
    return decline("it is not one constant per channel")
  end
  if node.op == "tfl.SUB" then amount = -amount end
  local fused = conv:clone()
  fused:set_input(3, conv:input(3):constant() + amount)
  fused:set(ACTIVATION, node:get(ACTIVATION))
  replace(node):with(fused)
end)
