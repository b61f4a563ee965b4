local ops = { "tf.Mul", "tf.Sqrt", "tf.Tile" }

rule("Fold", ops, function(node)
  if not node:input(1):is_constant() then
    return decline("an operand varies", node:input(1))
  end
  local operands = {}
  for i, input in ipairs(node:inputs()) do
    operands[i] = input:constant()
  end
  local result = compute(node.op, operands)
  replace(node):with(constant(result))
end, { legal_when = "Every operand is a constant." })
