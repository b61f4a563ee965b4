-- Mistakes that Samsung's ONE compiler has made, each written as a rule.

run_before("optimize")
local activation = "fused_activation_function"
local function producer(node, slot) return node:input(slot or 1):producer() end

--- FuseBiasIntoSharedConv
-- site: c = CONV_2D(x, f32[4,1,1,4]{~}, f32[4]{~}); root = ADD(c, f32[4]{~}); y = MAXIMUM(root, c)
-- right: y = ADD(CONV_2D(x, f32[4,1,1,4]{~}, f32[4]{~}), f32[4]{~})
rule("FuseBiasIntoSharedConv", "tfl.ADD", function(add)
  local conv = producer(add)
  if conv.op ~= "tfl.CONV_2D" or not add:input(2):is_constant() then return false end
  conv:set_input(3, conv:input(3):constant() + add:input(2):constant())
  replace(add):with(conv)
end)

--- FuseReluIntoSharedProducer
-- site: d = DIV(x, f32[4]{+}); root = RELU(d); y = ADD(root, d)
-- right: y = RELU(DIV(x, f32[4]{+}))
rule("FuseReluIntoSharedProducer", "tfl.RELU", function(relu)
  if producer(relu).op ~= "tfl.DIV" then return false end
  producer(relu):set(activation, "RELU")
  replace(relu):with(producer(relu))
end)

--- SquaredDifferenceIgnoresActivation
-- site: s = SUB(x, f32[4]{~}, fused_activation_function='RELU'); root = MUL(s, s); y = root
-- right: s = SUB(x, f32[4]{~}); y = MUL(s, s)
rule("SquaredDifferenceIgnoresActivation", "tfl.MUL", function(mul)
  if mul:input(1) ~= mul:input(2) or producer(mul).op ~= "tfl.SUB" then return false end
  replace(mul):with(producer(mul):as("tfl.SQUARED_DIFFERENCE"))
end)

--- RsqrtLosesBroadcast
-- site: root = DIV(f32[2,4,4,4]{1}, SQRT(ABS(x))); y = TANH(root)
-- right: y = DIV(1, SQRT(EXP(x)))
-- kind: invalid
rule("RsqrtLosesBroadcast", "tfl.DIV", function(div)
  if not div:input(1):is_all(1) or producer(div, 2).op ~= "tfl.SQRT" then return false end
  replace(div):with(producer(div, 2):as("tfl.RSQRT"))
end)

--- NormIgnoresInnerActivation
-- site: root = MUL(SUB(x, MEAN(x, {1,2}, keep_dims=true), fused_activation_function='RELU6'), f32[4]{~}); y = root
-- right: y = MUL(SUB(x, MEAN(x, {1,2}, keep_dims=true)), f32[4]{~})
rule("NormIgnoresInnerActivation", "tfl.MUL", function(mul)
  local sub, gamma = producer(mul), mul:input(2)
  if sub.op ~= "tfl.SUB" or producer(sub, 2).op ~= "tfl.MEAN" then return false end
  local function scaled(slot) return create("tfl.MUL", { sub:input(slot), gamma }) end
  replace(mul):with(create("tfl.SUB", { scaled(1), scaled(2) }))
end)

--- AnyPaddingBecomesSame
-- site: root = Conv2D(x, f32[4,3,3,4]{~}, strides={2,2}, pads={1,0,1,0}); y = root
-- right: y = Conv2D(x, f32[4,3,3,4]{~}, strides={2,2}, pads={0,1,0,1})
run_before("convert")
rule("AnyPaddingBecomesSame", "canon.Conv2D", function(conv)
  local pads, strides = conv:get("pads"), conv:get("strides")
  if pads[1] + pads[2] == 0 then return false end
  local options = { padding = "SAME", stride_h = strides[1], stride_w = strides[2] }
  replace(conv):with(create("tfl.CONV_2D", { conv:input(1), conv:input(2), tensor(0, { 4 }) }, options))
end)

--- AveragePoolIgnoresDivisor
-- site: root = AVERAGE_POOL_2D(PAD(x, i32[4,2]{0,0,0,1,0,0,0,0}), filter_height=2, padding='VALID'); y = root
-- right: y = AVERAGE_POOL_2D(PAD(x, i32[4,2]{0}), padding='VALID')
-- says: at [0, 3,
rule("AveragePoolIgnoresDivisor", "tfl.AVERAGE_POOL_2D", function(pool)
  if producer(pool).op ~= "tfl.PAD" then return false end
  pool:set("padding", "SAME")
  pool:set_input(1, producer(pool):input(1))
end)

--- BypassEveryBroadcast
-- site: root = BROADCAST_TO(x, {3,4,4,4}); y = SUM(root, {0})
-- right: y = ADD(BROADCAST_TO(x, {3,4,4,4}), f32[3,1,1,1]{~})
rule("BypassEveryBroadcast", "tfl.BROADCAST_TO", function(broadcast)
  for _, user in ipairs(broadcast:users()) do user:set_input(1, broadcast:input(1)) end
end)

--- DepthwiseScaleIndexedWrongly
-- site: root = MUL(DEPTHWISE_CONV_2D(x, f32[1,2,2,8]{~}, f32[8]{0}), f32[8]{~}); y = root
-- right: y = MUL(DEPTHWISE_CONV_2D(x, f32[1,2,2,4]{~}, f32[4]{0}), f32[4]{~})
rule("DepthwiseScaleIndexedWrongly", "tfl.MUL", function(mul)
  if producer(mul).op ~= "tfl.DEPTHWISE_CONV_2D" then return false end
  local scale = mul:input(2):constant():reshape({ -1, 4 }):transpose({ 1, 0 }):reshape({ -1 })
  local conv = producer(mul):clone()
  conv:set_input(2, conv:input(2):constant() * scale)
  replace(mul):with(conv)
end)

--- EditsSharedBias
-- site: b = f32[4]{~}; root = SUB(CONV_2D(x, f32[4,1,1,4]{~}, b), 2); y = MAXIMUM(root, DIV(x, b))
-- right: y = SUB(CONV_2D(x, f32[4,1,1,4]{~}, f32[4]{~}), 2)
rule("EditsSharedBias", "tfl.SUB", function(sub)
  local conv = producer(sub)
  producer(conv, 3):set("value", conv:input(3):constant() - sub:input(2):constant())
  replace(sub):with(conv)
end)

--- OverwritesSharedShape
-- site: s = {-1,2}; root = RESHAPE(x, s); y = CONCATENATION(root, RESHAPE(MEAN(x, {1}), s), axis=0)
-- right: y = RESHAPE(x, {-1,8})
-- kind: invalid
rule("OverwritesSharedShape", "tfl.RESHAPE", function(reshape)
  if #reshape:shape() ~= 2 or producer(reshape).op == "tfl.MEAN" then return false end
  producer(reshape, 2):set("value", indices(reshape:shape()))
end)

--- BiasAlongLastAxisWhateverTheLayout
-- site: root = tf.BiasAdd(x, f32[4]{~}, data_format='NCHW'); y = root
-- right: y = tf.BiasAdd(x, f32[4]{~})
run_before("canonicalize")
rule("BiasAlongLastAxisWhateverTheLayout", "tf.BiasAdd", function(add) replace(add):with(add:as("canon.Add")) end)

--- NormScalesLastAxisWhateverTheLayout
-- site: root = tf.FusedBatchNorm(x, f32[4]{~}, f32[4]{0}, f32[4]{0}, f32[4]{+}, is_training=false, data_format='NCHW'); y = root
-- right: y = tf.FusedBatchNorm(x, f32[4]{~}, f32[4]{0}, f32[4]{0}, f32[4]{+}, is_training=false)
run_before("canonicalize")
rule("NormScalesLastAxisWhateverTheLayout", "tf.FusedBatchNorm", function(norm)
  local scale = norm:input(2):constant() / (norm:input(5):constant() + norm:get("epsilon")):sqrt()
  replace(norm:output(1)):with(create("canon.Mul", { norm:input(1), scale }))
end)

--- SinksTransposeBelowBias
-- site: root = SUB(TRANSPOSE(x, {0,3,1,2}), f32[4]{~}); y = root
-- right: y = SUB(TRANSPOSE(x, {0,2,1,3}), f32[4]{~})
rule("SinksTransposeBelowBias", "tfl.SUB", function(sub)
  local transpose = producer(sub)
  if transpose.op ~= "tfl.TRANSPOSE" then return false end
  local early = create("tfl.SUB", { transpose:input(1), sub:input(2) })
  replace(sub):with(create("tfl.TRANSPOSE", { early, transpose:input(2) }))
end)

--- FoldsScalarAsEmpty
-- site: root = NEG(3); y = MUL(x, root)
-- right: y = MUL(x, NEG(f32[4]{~}))
run_before("simplify")
rule("FoldsScalarAsEmpty", "tfl.NEG", function(neg)
  local value = neg:input(1):constant()
  replace(neg):with(value:rank() == 0 and tensor(0) or -value)
end)

--- MergesIntoSharedTranspose
-- site: t = TRANSPOSE(x, {0,2,1,3}); root = TRANSPOSE(t, {0,1,3,2}); y = SUB(root, t)
-- right: y = TRANSPOSE(TRANSPOSE(x, {0,2,1,3}), {0,1,3,2})
rule("MergesIntoSharedTranspose", "tfl.TRANSPOSE", function(outer)
  local inner = producer(outer)
  if inner.op ~= "tfl.TRANSPOSE" then return false end
  inner:set_input(2, compute("tfl.GATHER", { inner:input(2):constant(), outer:input(2):constant() }))
  replace(outer):with(inner)
end)
