-- Called once for each tf.Neg in the graph.
rule("CancelNegs", "tf.Neg", function(outer)
  local inner = outer:input(1):producer()
  if inner.op ~= "tf.Neg" then
    return decline("its input is not a Neg", inner)
  end
  replace(outer):with(inner)
end, { legal_when = "Its input is a Neg." })
