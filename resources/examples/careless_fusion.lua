-- This rule has a bug. Run it on shared.pbtxt, and let passlens find it.

rule("CarelessFuseRelu", "tfl.RELU", function(relu)
  local conv = relu:input(1):producer()
  if conv.op ~= "tfl.CONV_2D" then return decline("its input is not a convolution", conv) end
  if conv:get("fused_activation_function") ~= "NONE" then return decline("it has an activation", conv) end
  conv:set("fused_activation_function", "RELU")
  replace(relu):with(conv)
end)
