rule("LowerBiasAdd", "tf.BiasAdd", function(node)
  if node:get("data_format") ~= "NHWC" then
    return decline("its channels are not last")
  end
  local x, bias = node:input(1), node:input(2)
  replace(node):with(create("canon.Add", { x, bias }))
end, { legal_when = "The channels are the last axis." })
