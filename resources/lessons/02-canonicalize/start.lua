rule("LowerBiasAdd", "tf.BiasAdd", function(node)
  local x, bias = node:input(1), node:input(2)
  replace(node):with(create("canon.Add", { x, bias }))
end, { legal_when = "The channels are the last axis." })
