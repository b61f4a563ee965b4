rule("Fuse", "tf.Square", function(square)
  local sub = square:input(1):producer()
  if sub.op ~= "tf.Sub" then
    return decline("its input is not a Sub", sub)
  end
  replace(square):with(sub:as("tf.SquaredDifference"))
end)
