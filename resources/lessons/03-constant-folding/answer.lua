local ops = { "tf.Mul", "tf.Sqrt", "tf.Tile" }

rule("Fold", ops, function(node)
  local operands = {}
  for i, input in ipairs(node:inputs()) do
    if not input:is_constant() then
      return decline("an operand varies", input)
    end
    operands[i] = input:constant()
  end
  local result = compute(node.op, operands)
  if result:size() > 1000 then
    return decline("the result is too large")
  end
  replace(node):with(constant(result))
end, { legal_when = "Every operand is a constant." })
