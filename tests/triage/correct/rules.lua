-- Correct rules that move the last digits, or that edit much in place.

run_before("optimize")
local function producer(node, slot) return node:input(slot or 1):producer() end
local function op(name, ...) return create("tfl." .. name, { ... }) end
local function along_channels(name, x) return create("tfl." .. name, { x, indices({ 3 }) }, { keep_dims = true }) end

-- Rebuilds the root on (x + a) + b as x + (a + b), or likewise for a product.
local function reassociate(root)
  local outer = producer(root)
  if outer.op ~= "tfl.ADD" and outer.op ~= "tfl.MUL" or not outer:input(2):is_constant() then return false end
  local inner = producer(outer)
  if inner.op ~= outer.op or not inner:input(2):is_constant() then return false end
  local both = compute(outer.op, { inner:input(2):constant(), outer:input(2):constant() })
  local rebuilt = root:clone()
  rebuilt:set_input(1, create(outer.op, { inner:input(1), both }))
  replace(root):with(rebuilt)
end

--- ReassociateBeforeFloor
-- site: y = FLOOR(MUL(MUL(x, 0.7), 10))
rule("ReassociateBeforeFloor", "tfl.FLOOR", reassociate)

--- ReassociateBeforeRound
-- site: y = ROUND(ADD(ADD(x, 0.1), 0.4))
rule("ReassociateBeforeRound", "tfl.ROUND", reassociate)

--- ReassociateBeforeArgMax
-- site: y = CAST(ARG_MAX(ADD(ADD(x, f32[4]{0.1,0.2,0.3,0.4}), f32[4]{0.4,0.3,0.2,0.1}), i32[]{3}))
rule("ReassociateBeforeArgMax", "tfl.ARG_MAX", reassociate)

--- ReassociateACancellation
-- site: y = COS(ADD(ADD(x, 1000), -1000.5))
rule("ReassociateACancellation", "tfl.COS", reassociate)

--- ReciprocalBeforeFloor
-- site: y = FLOOR(DIV(MUL(x, 82), 41))
rule("ReciprocalBeforeFloor", "tfl.FLOOR", function(floor)
  local div = producer(floor)
  if div.op ~= "tfl.DIV" or producer(div).op ~= "tfl.MUL" then return false end
  replace(floor):with(op("FLOOR", op("MUL", div:input(1), 1 / div:input(2):constant())))
end)

--- DivToMul
-- site: y = DIV(x, f32[4]{3,1e-7,7e5,0.1})
rule("DivToMul", "tfl.DIV", function(div) replace(div):with(op("MUL", div:input(1), 1 / div:input(2):constant())) end)

--- FactorAcrossReluOrPad
-- site: y = DIV(RELU(PAD(CONV_2D(x, f32[4,3,3,4]{~}, f32[4]{~}), i32[4,2]{0,0,1,1,1,1,0,0})), f32[4]{+})
rule("FactorAcrossReluOrPad", "tfl.DIV", function(div)
  local conv, divisor = producer(div), div:input(2):constant()
  while conv.op == "tfl.RELU" or conv.op == "tfl.PAD" do conv = producer(conv) end
  producer(conv, 2):set("value", conv:input(2):constant() / divisor:reshape({ -1, 1, 1, 1 }))
  conv:set_input(3, conv:input(3):constant() / divisor)
  replace(div):with(div:input(1))
end)

--- EqualizeTwoLayers
-- site: y = FULLY_CONNECTED(RELU(FULLY_CONNECTED(x, f32[64,4]{~})), f32[4,64]{~})
local done = {}
rule("EqualizeTwoLayers", "tfl.RELU", function(relu)
  if done[relu] then return false end
  done[relu] = true
  local first, second = producer(relu), relu:users()[1]
  first:set_input(2, first:input(2):constant() * 3)
  second:set_input(2, second:input(2):constant() / 3)
end)

--- MergeTwoLayers
-- site: y = FULLY_CONNECTED(FULLY_CONNECTED(x, f32[512,4]{~}), f32[4,512]{~})
rule("MergeTwoLayers", "tfl.FULLY_CONNECTED", function(second)
  local first = producer(second)
  if first.op ~= second.op then return false end
  local weights = compute("tfl.BATCH_MATMUL", { second:input(2):constant(), first:input(2):constant() })
  replace(second):with(op("FULLY_CONNECTED", first:input(1), weights))
end)

--- DecomposeGelu
-- site: y = GELU(x, approximate=true)
rule("DecomposeGelu", "tfl.GELU", function(gelu)
  local x = gelu:input(1)
  local inner = op("MUL", op("ADD", x, op("MUL", op("POW", x, 3), 0.044715)), math.sqrt(2 / math.pi))
  replace(gelu):with(op("MUL", op("MUL", x, 0.5), op("ADD", op("TANH", inner), 1)))
end)

--- DecomposeSoftmax
-- site: y = SOFTMAX(ADD(x, f32[4]{0,0,-1e9,0}))
rule("DecomposeSoftmax", "tfl.SOFTMAX", function(softmax)
  if producer(softmax).op ~= "tfl.ADD" then return false end
  local x = softmax:input(1)
  local exp = op("EXP", op("SUB", x, along_channels("REDUCE_MAX", x)))
  replace(softmax):with(op("DIV", exp, along_channels("SUM", exp)))
end)

--- DistributeOverAMask
-- site: y = SOFTMAX(DIV(ADD(x, f32[4,4]{0,0,0,0,-1e9,0,0,0,0,-1e9,0,0,0,0,-1e9,-1e9}), 3))
rule("DistributeOverAMask", "tfl.DIV", function(div)
  local add, factor = producer(div), 1 / div:input(2):constant()
  replace(div):with(op("ADD", op("MUL", add:input(1), factor), add:input(2):constant() * factor))
end)

--- LogisticByTanh
-- site: y = LOGISTIC(x)
rule("LogisticByTanh", "tfl.LOGISTIC", function(node)
  replace(node):with(op("ADD", op("MUL", op("TANH", op("MUL", node:input(1), 0.5)), 0.5), 0.5))
end)

--- LogisticByTanhOnAScalar
-- site: y = LOGISTIC(MEAN(x, {0,1,2,3}))
rule("LogisticByTanhOnAScalar", "tfl.LOGISTIC", function(node)
  replace(node):with(op("ADD", op("MUL", op("TANH", op("MUL", node:input(1), 0.5)), 0.5), 0.5))
end)

--- TanhByLogistic
-- site: y = COS(TANH(COS(x)))
rule("TanhByLogistic", "tfl.TANH", function(node)
  if node:users()[1].op ~= "tfl.COS" then return false end
  replace(node):with(op("SUB", op("MUL", op("LOGISTIC", op("MUL", node:input(1), 2)), 2), 1))
end)

--- DecomposeElu
-- site: y = ELU(x)
rule("DecomposeElu", "tfl.ELU", function(elu)
  local x = elu:input(1)
  replace(elu):with(op("ADD", op("RELU", x), op("SUB", op("EXP", op("MINIMUM", x, 0)), 1)))
end)

--- DecomposeHardSwish
-- site: y = HARD_SWISH(x)
rule("DecomposeHardSwish", "tfl.HARD_SWISH", function(node)
  replace(node):with(op("MUL", op("MUL", node:input(1), 1 / 6), op("RELU6", op("ADD", node:input(1), 3))))
end)

--- Relu6AsTwoRelus
-- site: y = RELU6(x)
rule("Relu6AsTwoRelus", "tfl.RELU6", function(node)
  replace(node):with(op("SUB", op("RELU", node:input(1)), op("RELU", op("SUB", node:input(1), 6))))
end)

--- NormalizeByDivision
-- site: y = MUL(x, RSQRT(ADD(MEAN(SQUARE(x), {3}, keep_dims=true), 1e-12)))
rule("NormalizeByDivision", "tfl.MUL", function(mul)
  if producer(mul, 2).op ~= "tfl.RSQRT" then return false end
  local add = producer(producer(mul, 2))
  if producer(producer(add)).op ~= "tfl.SQUARE" then return false end
  replace(mul):with(op("DIV", mul:input(1), op("SQRT", add)))
end)

--- SumInTwoStages
-- site: y = SUM(TILE(x, {1,8,8,1}), {1,2,3})
rule("SumInTwoStages", "tfl.SUM", function(sum)
  if #sum:input(2):constant() < 3 then return false end
  replace(sum):with(op("SUM", op("SUM", sum:input(1), indices({ 3 })), indices({ 1, 2 })))
end)

--- DropSoftmaxBeforeArgMax
-- site: y = CAST(ARG_MAX(SOFTMAX(x), i32[]{3}))
rule("DropSoftmaxBeforeArgMax", "tfl.ARG_MAX", function(arg)
  if producer(arg).op ~= "tfl.SOFTMAX" then return false end
  arg:set_input(1, producer(arg):input(1))
end)

--- DropReluAfterLogistic
-- site: y = RELU(LOGISTIC(x))
rule("DropReluAfterLogistic", "tfl.RELU", function(relu)
  if producer(relu).op == "tfl.LOGISTIC" then replace(relu):with(relu:input(1)) end
end)

--- DeMorgan
-- site: y = CAST(LOGICAL_AND(LESS(x, 1), GREATER(x, -1)))
rule("DeMorgan", "tfl.LOGICAL_AND", function(both)
  replace(both):with(op("LOGICAL_NOT", op("LOGICAL_OR", op("LOGICAL_NOT", both:input(1)), op("LOGICAL_NOT", both:input(2)))))
end)

--- RootBeforeASum
-- site: y = SUM(POW(ABS(x), 0.5), {1,2})
rule("RootBeforeASum", "tfl.SUM", function(sum)
  if producer(sum).op == "tfl.POW" then sum:set_input(1, op("SQRT", producer(sum):input(1))) end
end)

--- DeclaredLoss
-- site: y = GELU(x)
rule("DeclaredLoss", "tfl.GELU", function(gelu) gelu:set("approximate", true) end, { loss = 0.01 })

--- DeclaredHalfPrecision
-- site: y = FULLY_CONNECTED(x, f32[8,4]{~})
rule("DeclaredHalfPrecision", "tfl.FULLY_CONNECTED", function(layer)
  producer(layer, 2):set("value", layer:input(2):constant():cast("float16"):cast("float32"))
end, { loss = 0.002 })

--- DivideAThreshold
-- site: y = CAST(GREATER(MUL(x, 0.7), 0.3))
rule("DivideAThreshold", "tfl.GREATER", function(test)
  local mul = producer(test)
  if mul.op ~= "tfl.MUL" then return false end
  replace(test):with(op("GREATER", mul:input(1), test:input(2):constant() / mul:input(2):constant()))
end)

--- ShiftAThreshold
-- site: y = CAST(LESS(ADD(x, 0.1), 0.6))
rule("ShiftAThreshold", "tfl.LESS", function(test)
  local add = producer(test)
  if add.op ~= "tfl.ADD" then return false end
  replace(test):with(op("LESS", add:input(1), test:input(2):constant() - add:input(2):constant()))
end)

--- MergeIntegerDivisions
-- site: y = CAST(FLOOR_DIV(FLOOR_DIV(CAST(MUL(x, 50), out_data_type='INT32'), i32[]{3}), i32[]{5}))
rule("MergeIntegerDivisions", "tfl.FLOOR_DIV", function(outer)
  if producer(outer).op == outer.op then replace(outer):with(op("FLOOR_DIV", producer(outer):input(1), 15)) end
end)

--- LogSoftmaxByShifting
-- site: y = LOG_SOFTMAX(x)
rule("LogSoftmaxByShifting", "tfl.LOG_SOFTMAX", function(node)
  local shifted = op("SUB", node:input(1), along_channels("REDUCE_MAX", node:input(1)))
  replace(node):with(op("SUB", shifted, op("LOG", along_channels("SUM", op("EXP", shifted)))))
end)

--- NormalizeAsScaleAndShift
-- site: m = MEAN(x, {3}, keep_dims=true); y = DIV(SUB(x, m), SQRT(ADD(MEAN(SQUARED_DIFFERENCE(x, m), {3}, keep_dims=true), 1e-12)))
rule("NormalizeAsScaleAndShift", "tfl.DIV", function(div)
  local sub, factor = producer(div), op("RSQRT", producer(div, 2):input(1))
  replace(div):with(op("SUB", op("MUL", sub:input(1), factor), op("MUL", sub:input(2), factor)))
end)

--- FuseLogSoftmax
-- site: y = LOG(SOFTMAX(x))
rule("FuseLogSoftmax", "tfl.LOG", function(log) replace(log):with(producer(log):as("tfl.LOG_SOFTMAX")) end)

--- FuseASoftmaxThatOverflows
-- site: e = EXP(RESHAPE(TILE(x, {64,1,1,1}), {1,1,-1,2})); y = DIV(e, SUM(e, {3}, keep_dims=true))
rule("FuseASoftmaxThatOverflows", "tfl.DIV", function(div)
  if producer(div, 2).op == "tfl.SUM" then replace(div):with(producer(div):as("tfl.SOFTMAX")) end
end)

--- MultiplyExponentials
-- site: y = MUL(EXP(x), EXP(COS(x)))
rule("MultiplyExponentials", "tfl.MUL", function(mul)
  if producer(mul).op ~= "tfl.EXP" then return false end
  replace(mul):with(op("EXP", op("ADD", producer(mul):input(1), producer(mul, 2):input(1))))
end)

--- CancelLogAndExp
-- site: y = LOG(EXP(x))
rule("CancelLogAndExp", "tfl.LOG", function(log) replace(log):with(producer(log):input(1)) end)

--- DivideOnce
-- site: y = DIV(DIV(x, EXP(x)), ADD(ABS(x), 1))
rule("DivideOnce", "tfl.DIV", function(outer)
  local inner = producer(outer)
  if inner.op == outer.op then replace(outer):with(op("DIV", inner:input(1), op("MUL", inner:input(2), outer:input(2)))) end
end)

--- FactorOut
-- site: y = SUB(MUL(x, COS(x)), MUL(x, ABS(x)))
rule("FactorOut", "tfl.SUB", function(sub)
  local a, b = producer(sub), producer(sub, 2)
  if a.op == "tfl.MUL" then replace(sub):with(op("MUL", a:input(1), op("SUB", a:input(2), b:input(2)))) end
end)

--- PoolAsMean
-- site: y = AVERAGE_POOL_2D(x, filter_height=4, filter_width=4, padding='VALID')
rule("PoolAsMean", "tfl.AVERAGE_POOL_2D", function(pool)
  replace(pool):with(create("tfl.MEAN", { pool:input(1), indices({ 1, 2 }) }, { keep_dims = true }))
end)
