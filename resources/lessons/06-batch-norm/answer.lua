rule("FoldNorm", "canon.BatchNorm", function(norm)
  local conv = norm:input(1):producer()
  if conv.op ~= "canon.Conv2D" or conv:use_count() > 1 then
    return decline("it has no convolution to itself", conv)
  end
  local known = norm:inputs()
  known[1] = conv:input(2)
  for i, value in ipairs(known) do
    if not value:is_constant() then
      return decline("a parameter varies", value)
    end
    known[i] = value:constant()
  end
  local filter, scale, offset, mean, variance =
    table.unpack(known)

  local epsilon = norm:get("epsilon")
  local factor = scale / (variance + epsilon):sqrt()
  local shift = offset - mean * factor

  local folded = conv:clone()
  folded:set_input(2, filter * factor:reshape({ -1, 1, 1, 1 }))
  replace(norm):with(create("canon.Add", { folded, shift }))
end)
