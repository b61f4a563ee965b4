-- One of these rules has a bug.

rule("Regroup", "tf.Mul", function(outer)
  local inner, b = outer:input(1):producer(), outer:input(2)
  if inner.op ~= "tf.Mul" then
    return decline("its input is not a Mul", inner)
  end
  local x, a = inner:input(1), inner:input(2)
  if not a:is_constant() or not b:is_constant() then
    return decline("a factor is not a constant")
  end
  replace(outer):with(create("tf.Mul", { x, a:constant() * b:constant() }))
end)

rule("DropRoot", "tf.Sqrt", function(root)
  local square = root:input(1):producer()
  if square.op ~= "tf.Square" then
    return decline("its input is not a Square", square)
  end
  replace(root):with(square:input(1))
end)

rule("UseReciprocal", "tf.RealDiv", function(div)
  local x, c = div:input(1), div:input(2)
  if not c:is_constant() then
    return decline("the divisor is not a constant", c)
  end
  replace(div):with(create("tf.Mul", { x, 1 / c:constant() }))
end)
