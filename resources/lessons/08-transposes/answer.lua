local function cancels(first, second)
  for i = 1, #second do
    if first[second[i] + 1] ~= i - 1 then return false end
  end
  return true
end

rule("CancelTransposes", "tf.Transpose", function(outer)
  local inner = outer:input(1):producer()
  if inner.op ~= "tf.Transpose" then
    return decline("its input is not a Transpose", inner)
  end
  local a, b = inner:input(2), outer:input(2)
  if not a:is_constant() or not b:is_constant() then
    return decline("an order is not a constant")
  end
  local first = a:constant():values()
  local second = b:constant():values()
  if not cancels(first, second) then
    return decline("the orders do not cancel", inner)
  end
  replace(outer):with(inner:input(1))
end)
