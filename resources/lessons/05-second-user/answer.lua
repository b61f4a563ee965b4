local ACTIVATION = "fused_activation_function"

rule("FuseOneRelu", "tfl.RELU", function(relu)
  local conv = relu:input(1):producer()
  if conv.op ~= "tfl.CONV_2D" then
    return decline("its input is not a convolution", conv)
  end
  if conv:get(ACTIVATION) ~= "NONE" then
    return decline("it has an activation already", conv)
  end
  if conv:use_count() > 1 then
    return decline("the convolution has another user", conv)
  end
  conv:set(ACTIVATION, "RELU")
  replace(relu):with(conv)
end)
