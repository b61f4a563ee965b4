local ACTIVATION = "fused_activation_function"

rule("FuseIntoClone", "tfl.RELU", function(relu)
  local conv = relu:input(1):producer()
  if conv.op ~= "tfl.CONV_2D" or conv:get(ACTIVATION) ~= "NONE" then
    return decline("its input is not a plain convolution", conv)
  end
  local fused = conv:clone()
  fused:set(ACTIVATION, "RELU")
  replace(relu):with(fused)
end, { legal_when = "Always, but it may compute the convolution twice." })
