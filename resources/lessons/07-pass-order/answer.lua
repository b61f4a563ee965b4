rule("Fuse", "tf.Square", function(square)
  local sub = square:input(1):producer()
  if sub.op ~= "tf.Sub" then
    return decline("its input is not a Sub", sub)
  end
  replace(square):with(sub:as("tf.SquaredDifference"))
end)

rule("Lower", "tf.Sub", function(sub)
  local a, b = sub:input(1), sub:input(2)
  local negated = create("tf.Neg", { b })
  replace(sub):with(create("tf.AddV2", { a, negated }))
end)
