rule("DropRoot", "tf.Sqrt", function(root)
  local square = root:input(1):producer()
  if square.op ~= "tf.Square" then
    return decline("its input is not a Square", square)
  end
  local x = square:input(1)
  replace(root):with(create("tf.Abs", { x }))
end)
