rule("RemoveIdentity", "tf.Identity", function(identity)
  replace(identity):with(identity:input(1))
end, { legal_when = "Always." })
