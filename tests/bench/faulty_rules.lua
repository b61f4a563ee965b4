-- Wrong rules, of which one applies in nearly any model, for `reduce` to work on.

rule("DropsTheActivation", { "tfl.CONV_2D", "tfl.MUL" }, function(node)
  if node:get("fused_activation_function") == "NONE" then return decline("it has no activation") end
  node:set("fused_activation_function", "NONE")
end)

rule("TakesTanhForLogistic", "tfl.TANH", function(tanh) replace(tanh):with(tanh:as("tfl.LOGISTIC")) end)

rule("SharpensTheSoftmax", "tfl.SOFTMAX", function(softmax)
  if softmax:get("beta") ~= 1 then return decline("it is sharp already") end
  softmax:set("beta", 2)
end)
