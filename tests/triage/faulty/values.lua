-- Mistakes that only numbers show, and most of them only on some numbers.

run_before("optimize")
local activation = "fused_activation_function"
local function producer(node, slot) return node:input(slot or 1):producer() end
local function bypass(node) replace(node):with(node:input(1)) end

--- DropsAnActivation
-- site: root = SUB(EXP(x), f32[4]{0}, fused_activation_function='RELU'); y = root
-- right: y = SUB(x, f32[4]{~})
-- says: injected
rule("DropsAnActivation", "tfl.SUB", function(sub)
  replace(sub):with(create("tfl.ADD", { sub:input(1), -sub:input(2):constant() }))
end)

--- TakesRelu6ForRelu
-- site: root = RELU6(TANH(x)); y = root
-- right: y = RELU(x)
-- says: large
rule("TakesRelu6ForRelu", { "tfl.RELU", "tfl.RELU6" }, function(relu)
  replace(relu):with(create("tfl.MAXIMUM", { relu:input(1), 0 }))
end)

--- TakesRelu6ForReluOnAScalar
-- site: root = RELU6(MEAN(x, {0,1,2,3})); y = root
-- says: large
run_inside("simplify")
rule("TakesRelu6ForReluOnAScalar", "tfl.RELU6", function(relu) replace(relu):with(relu:as("tfl.RELU")) end)

--- FoldsZeroPaddingIntoMaxPool
-- site: root = MAX_POOL_2D(PAD(ABS(x), i32[4,2]{0,0,1,1,1,1,0,0}), filter_height=3, filter_width=3, padding='VALID'); y = root
-- right: y = MAX_POOL_2D(PAD(x, i32[4,2]{0}), padding='VALID')
-- says: injected
rule("FoldsZeroPaddingIntoMaxPool", "tfl.MAX_POOL_2D", function(pool)
  if producer(pool).op ~= "tfl.PAD" then return false end
  pool:set("padding", "SAME")
  pool:set_input(1, producer(pool):input(1))
end)

--- DropsZeroPaddingBeforeAMinimum
-- site: root = REDUCE_MIN(PAD(x, i32[4,2]{0,0,1,1,1,1,0,0}), {0,1,2,3}); y = root
-- says: all positive
rule("DropsZeroPaddingBeforeAMinimum", "tfl.REDUCE_MIN", function(min)
  if producer(min).op ~= "tfl.PAD" then return false end
  min:set_input(1, producer(min):input(1))
end)

--- MovesANegativeFactorAcrossRelu
-- site: root = MUL(RELU(x), f32[4]{1,2,-0.001,4}); y = root
-- right: y = MUL(RELU(x), f32[4]{+})
-- says: , 2];
rule("MovesANegativeFactorAcrossRelu", "tfl.MUL", function(mul)
  local relu = producer(mul)
  if relu.op ~= "tfl.RELU" then return false end
  relu:set_input(1, create("tfl.MUL", { relu:input(1), mul:input(2) }))
  replace(mul):with(relu)
end)

--- LosesAnEpsilon
-- site: root = RSQRT(ADD(ADD(SQUARE(x), 100), 1e-5)); y = root
-- right: y = RSQRT(ADD(EXP(x), 0))
-- says: injected
rule("LosesAnEpsilon", "tfl.RSQRT", function(rsqrt)
  local add = producer(rsqrt)
  if add.op ~= "tfl.ADD" or add:input(1):is_constant() or add:input(2):constant():max() > 1e-3 then return false end
  rsqrt:set_input(1, add:input(1))
end)

--- LosesATinyEpsilon
-- site: root = MUL(x, RSQRT(ADD(MEAN(SQUARE(x), {1,2,3}, keep_dims=true), 1e-12))); y = root
-- says: small (×1e-12)
rule("LosesATinyEpsilon", "tfl.MUL", function(mul)
  if producer(mul, 2).op ~= "tfl.RSQRT" then return false end
  local mean = producer(producer(producer(mul, 2)))
  if mean.op ~= "tfl.MEAN" or producer(mean).op ~= "tfl.SQUARE" then return false end
  replace(mul):with(create("tfl.DIV", { mul:input(1), create("tfl.SQRT", { mean }) }))
end)

--- LosesTheEpsilonOfABatchNorm
-- site: root = BatchNorm(x, f32[4]{+}, f32[4]{0}, f32[4]{0}, f32[4]{+}, epsilon=0.0001); y = root
-- right: y = BatchNorm(x, f32[4]{+}, f32[4]{0}, f32[4]{0}, f32[4]{+})
run_after("canonicalize")
rule("LosesTheEpsilonOfABatchNorm", "canon.BatchNorm", function(norm)
  replace(norm):with(create("canon.Mul", { norm:input(1), norm:input(2):constant() * norm:input(5):constant():rsqrt() }))
end)

--- LosesAnEpsilonBehindALogarithm
-- site: root = FULLY_CONNECTED(LOG(ADD(ADD(x, 1000), 1e-5)), f32[2,64]{+}); y = root
-- says: all positive
rule("LosesAnEpsilonBehindALogarithm", "tfl.FULLY_CONNECTED", function(layer)
  local add = producer(producer(layer))
  if not add:input(2):is_all(1e-5) then return false end
  replace(layer):with(create(layer.op, { create("tfl.LOG", { add:input(1) }), layer:input(2) }))
end)

--- DropsAFarLimit
-- site: root = MINIMUM(x, 65504); y = root
-- right: y = MINIMUM(x, inf)
-- says: large
rule("DropsAFarLimit", "tfl.MINIMUM", bypass)

--- LosesTheSlope
-- site: root = LEAKY_RELU(x, alpha=0.2001); y = root
-- right: y = LEAKY_RELU(x, alpha=0.2)
rule("LosesTheSlope", "tfl.LEAKY_RELU", function(relu)
  replace(relu):with(create("tfl.MAXIMUM", { relu:input(1), create("tfl.MUL", { relu:input(1), 0.2 }) }))
end)

--- ApproximatesGeluUndeclared
-- site: root = GELU(x); y = root
rule("ApproximatesGeluUndeclared", "tfl.GELU", function(gelu) gelu:set("approximate", true) end)

--- ExceedsItsDeclaredLoss
-- site: root = MUL(x, 1.05); y = root
-- right: y = MUL(x, 1.00001)
rule("ExceedsItsDeclaredLoss", "tfl.MUL", function(mul)
  if mul:input(2):is_constant() and math.abs(mul:input(2):constant():max() - 1) < 0.1 and #mul:input(2):shape() == 0 then
    bypass(mul)
  end
end, { loss = 0.001 })

--- LosesAScaleBesideAMask
-- site: root = ADD(MUL(x, 0.5), f32[4,4]{0,0,0,0,-1e9,0,0,0,0,-1e9,0,0,0,0,-1e9,-1e9}); y = SOFTMAX(root)
-- right: y = SOFTMAX(ADD(MUL(x, 1), f32[4,4]{0,0,0,0,-1e9,0,0,0,0,-1e9,0,0,0,0,-1e9,-1e9}))
rule("LosesAScaleBesideAMask", "tfl.ADD", function(add)
  local mask = add:input(2)
  if not mask:is_constant() or mask:constant():min() > -1e8 or producer(add).op ~= "tfl.MUL" then return false end
  add:set_input(1, producer(add):input(1))
end)

--- OverflowsInSoftmax
-- site: root = SOFTMAX(x); y = root
-- says: large
rule("OverflowsInSoftmax", "tfl.SOFTMAX", function(softmax)
  local exp = create("tfl.EXP", { softmax:input(1) })
  replace(softmax):with(create("tfl.DIV", { exp, create("tfl.SUM", { exp, indices({ 3 }) }, { keep_dims = true }) }))
end)

--- CancelsRootAndSquare
-- site: root = SQRT(SQUARE(EXP(x))); y = root
-- says: injected
rule("CancelsRootAndSquare", "tfl.SQRT", function(sqrt) replace(sqrt):with(producer(sqrt):input(1)) end)

--- SwapsOperands
-- site: root = SUB(2, x); y = root
-- right: y = SQUARED_DIFFERENCE(2, x)
rule("SwapsOperands", { "tfl.SUB", "tfl.SQUARED_DIFFERENCE" }, function(node)
  if not node:input(1):is_constant() then return false end
  replace(node):with(create(node.op, { node:input(2), node:input(1) }))
end)

--- ComposesPermutationsBackwards
-- site: root = TRANSPOSE(TRANSPOSE(x, {0,2,1,3}), {0,1,3,2}); y = root
-- right: y = TRANSPOSE(TRANSPOSE(x, {0,2,3,1}), {0,2,3,1})
rule("ComposesPermutationsBackwards", "tfl.TRANSPOSE", function(outer)
  local inner = producer(outer)
  if inner.op ~= "tfl.TRANSPOSE" then return false end
  local order = compute("tfl.GATHER", { outer:input(2):constant(), inner:input(2):constant() })
  replace(outer):with(create("tfl.TRANSPOSE", { inner:input(1), order }))
end)

--- MovesABiasAcrossOneBorder
-- site: root = PAD(SUB(x, 0.001), i32[4,2]{0,0,0,0,0,1,0,0}); y = root
-- right: y = PAD(SUB(x, 0), i32[4,2]{0,0,0,0,0,1,0,0})
rule("MovesABiasAcrossOneBorder", "tfl.PAD", function(pad)
  local sub = producer(pad)
  if sub.op ~= "tfl.SUB" then return false end
  replace(pad):with(create("tfl.SUB", { create("tfl.PAD", { sub:input(1), pad:input(2) }), sub:input(2) }))
end)

--- SpoilsOneQuietChannel
-- site: root = DIV(x, f32[4]{1,1,1,10000}); y = root
-- right: y = DIV(x, f32[4]{+})
-- says: , 3];
rule("SpoilsOneQuietChannel", "tfl.DIV", function(div)
  replace(div):with(create("tfl.MUL", { div:input(1), compute("tfl.MAXIMUM", { 1 / div:input(2):constant(), 1.01e-4 }) }))
end)

--- RoundsWeightsToHalfPrecision
-- site: root = FULLY_CONNECTED(x, f32[4,4]{~}); y = root
-- right: y = FULLY_CONNECTED(x, f32[4,4]{..})
rule("RoundsWeightsToHalfPrecision", "tfl.FULLY_CONNECTED", function(layer)
  local weights = layer:input(2):constant():cast("float16"):cast("float32")
  local flat = create("tfl.RESHAPE", { layer:input(1), indices({ -1, 4 }) })
  replace(layer):with(create("tfl.BATCH_MATMUL", { flat, weights }, { adj_y = true }))
end)

--- SwapsTheResultsOfASplit
-- site: root = SPLIT(i32[]{3}, x, num_splits=2); y = SUB(root, root#1)
rule("SwapsTheResultsOfASplit", "tfl.SPLIT", function(split)
  local function half(start) return create("tfl.SLICE", { split:input(2), indices({ 0, 0, 0, start }), indices({ -1, -1, -1, 2 }) }) end
  replace(split):with({ half(2), half(0) })
end)

--- TruncatesInsteadOfFlooring
-- site: root = FLOOR_DIV(CAST(ABS(x), out_data_type='INT32'), i32[]{2}); y = CAST(root)
-- right: y = CAST(FLOOR_DIV(CAST(x, out_data_type='INT32'), i32[]{1}))
-- says: it must be exact
rule("TruncatesInsteadOfFlooring", "tfl.FLOOR_DIV", function(div) replace(div):with(div:as("tfl.DIV")) end)

--- RoundsHalvesUp
-- site: root = ROUND(x); y = root
-- says: ties
rule("RoundsHalvesUp", "tfl.ROUND", function(round)
  replace(round):with(create("tfl.FLOOR", { create("tfl.ADD", { round:input(1), 0.5 }) }))
end)

--- ForgetsEquality
-- site: root = GREATER_EQUAL(x, 1); y = CAST(root)
-- says: ties
rule("ForgetsEquality", "tfl.GREATER_EQUAL", function(test) replace(test):with(test:as("tfl.GREATER")) end)

--- DropsANarrowingCast
-- site: root = CAST(CAST(CAST(x, out_data_type='INT32'), out_data_type='INT8'), out_data_type='INT32'); y = CAST(root)
-- says: it must be exact
rule("DropsANarrowingCast", "tfl.CAST", function(cast)
  if cast:input(1):dtype() ~= "int8" then return false end
  replace(cast):with(producer(cast):input(1))
end)

--- SwapsAndForOrWhereBothHold
-- site: root = LOGICAL_AND(LESS(x, 50), GREATER(x, -50)); y = CAST(root)
-- says: injected
rule("SwapsAndForOrWhereBothHold", "tfl.LOGICAL_AND", function(both) replace(both):with(both:as("tfl.LOGICAL_OR")) end)

--- DropsABranchThatNoInputTakes
-- site: root = SELECT_V2(LESS(x, 50), x, NEG(x)); y = root
-- right: y = SELECT_V2(LESS(x, 0), x, x)
-- says: injected
rule("DropsABranchThatNoInputTakes", "tfl.SELECT_V2", function(select) replace(select):with(select:input(2)) end)

--- MergesTwinsThatDifferInAnAttribute
-- site: a = SOFTMAX(x); root = SOFTMAX(x, beta=1.001); y = MAXIMUM(a, root)
rule("MergesTwinsThatDifferInAnAttribute", "tfl.SOFTMAX", function(node)
  for _, other in ipairs(node:input(1):users()) do
    if other.id < node.id and other.op == node.op then return replace(node):with(other) end
  end
end)

--- ComputesVarianceUnstably
-- site: a = ADD(ADD(x, f32[4,4,4]{~}), 3000); root = MEAN(SQUARED_DIFFERENCE(a, MEAN(a, {1,2}, keep_dims=true)), {1,2}); y = root
rule("ComputesVarianceUnstably", "tfl.MEAN", function(mean)
  if producer(mean).op ~= "tfl.SQUARED_DIFFERENCE" or producer(producer(mean), 2).op ~= "tfl.MEAN" then return false end
  local x = producer(mean):input(1)
  local function average(value) return create("tfl.MEAN", { value, mean:input(2) }) end
  replace(mean):with(create("tfl.SUB", { average(create("tfl.SQUARE", { x })), create("tfl.SQUARE", { average(x) }) }))
end)

--- DropsAnInfiniteMask
-- site: root = SUB(x, f32[4]{0,0,0,inf}); y = SOFTMAX(root); y; y = x
-- right: y = SUB(x, f32[4]{0})
-- kind: drift
rule("DropsAnInfiniteMask", "tfl.SUB", bypass)

--- MasksByMultiplying
-- site: root = SELECT_V2(GREATER(x, 0), LOG(x), 0); y = root
-- right: y = SELECT_V2(GREATER(x, 0), SIN(x), 0)
rule("MasksByMultiplying", "tfl.SELECT_V2", function(select)
  replace(select):with(create("tfl.MUL", { create("tfl.CAST", { select:input(1) }), select:input(2) }))
end)

--- ReversesTheTieBreak
-- site: root = ARG_MAX(x, i32[]{3}); y = CAST(root)
rule("ReversesTheTieBreak", "tfl.ARG_MAX", function(arg)
  if producer(arg).op == "tfl.REVERSE_V2" then return false end
  local reversed = create("tfl.REVERSE_V2", { arg:input(1), indices({ 3 }) })
  replace(arg):with(create("tfl.SUB", { 3, create(arg.op, { reversed, arg:input(2) }) }))
end)

--- ForgetsEqualityWithAThreshold
-- site: root = LESS_EQUAL(x, 0.3); y = CAST(root)
rule("ForgetsEqualityWithAThreshold", "tfl.LESS_EQUAL", function(test) replace(test):with(test:as("tfl.LESS")) end)

--- DividesIntegersAsFloats
-- site: root = FLOOR_DIV(CAST(x, out_data_type='INT32'), i32[]{3}); y = CAST(root)
-- says: it must be exact
rule("DividesIntegersAsFloats", "tfl.FLOOR_DIV", function(div)
  local quotient = create("tfl.FLOOR", { create("tfl.DIV", { create("tfl.CAST", { div:input(1) }), 3 }) })
  replace(div):with(create("tfl.CAST", { quotient }, { out_data_type = "INT32" }))
end)

--- SwapsUnknownHeightAndWidth
-- x: f32[1,?,?,4]
-- site: root = TRANSPOSE(TRANSPOSE(x, {0,3,1,2}), {0,3,2,1}); y = root
rule("SwapsUnknownHeightAndWidth", "tfl.TRANSPOSE", function(outer)
  if producer(outer).op == outer.op then replace(outer):with(producer(outer):input(1)) end
end)

--- AssumesAnEvenSize
-- x: f32[1,?,4,4]
-- site: root = MAX_POOL_2D(x, filter_height=2, stride_h=2); y = root
-- says: at another size
rule("AssumesAnEvenSize", "tfl.MAX_POOL_2D", function(pool) pool:set("padding", "VALID") end)
