-- Mistakes that show in the graph's structure, its interface or its unknown dimensions.

run_before("optimize")
local function producer(node, slot) return node:input(slot or 1):producer() end
local function output_reading(node)
  for _, user in ipairs(node:users()) do
    if user.op == "canon.Push" then return user end
  end
end

--- LosesAnOperand
-- site: root = CONCATENATION(x, NEG(x), ABS(x), axis=3); y = root
-- right: y = CONCATENATION(x, NEG(x), axis=3)
-- kind: invalid
rule("LosesAnOperand", "tfl.CONCATENATION", function(concat)
  if producer(concat, 2).op ~= "tfl.NEG" then return false end
  local second = create("tfl.MUL", { concat:input(1), -1 })
  replace(concat):with(create("tfl.CONCATENATION", { concat:input(1), second }, concat:attributes()))
end)

--- LeavesAnOperandEmpty
-- site: root = SUB(x, 1); y = root
-- kind: invalid
rule("LeavesAnOperandEmpty", "tfl.SUB", function(sub) sub:set_input(2, false) end)

--- ForgetsKeepDims
-- site: root = REDUCE_MAX(x, {3}, keep_dims=true); y = SUB(x, root)
-- right: y = REDUCE_MAX(x, {3})
-- kind: invalid
rule("ForgetsKeepDims", "tfl.REDUCE_MAX", function(max)
  local min = create("tfl.REDUCE_MIN", { create("tfl.NEG", { max:input(1) }), max:input(2) })
  replace(max):with(create("tfl.NEG", { min }))
end)

--- ChangesTheIndexType
-- site: root = ARG_MIN(x, i32[]{3}, output_type='INT32'); y = CAST(root)
-- right: y = CAST(ARG_MIN(x, i32[]{3}))
-- kind: invalid
rule("ChangesTheIndexType", "tfl.ARG_MIN", function(arg)
  replace(arg):with(create("tfl.ARG_MAX", { create("tfl.NEG", { arg:input(1) }), arg:input(2) }))
end)

--- ReadsItsOwnUser
-- site: root = ABS(x); y = COS(root)
-- kind: invalid
-- says: depends on itself
rule("ReadsItsOwnUser", "tfl.ABS", function(abs) abs:set_input(1, abs:users()[1]) end)

--- RenamesAnOutput
-- site: root = ABS(x); root; y = x
-- kind: invalid
-- says: is no longer 'out0'
rule("RenamesAnOutput", "tfl.ABS", function(abs)
  local output = output_reading(abs)
  create("canon.Push", { abs }, output:attributes())
  erase(output)
end)

--- DropsAnOutput
-- site: root = ABS(x); root; y = x
-- kind: invalid
rule("DropsAnOutput", "tfl.ABS", function(abs) erase(output_reading(abs)) end)

--- ReordersOutputs
-- site: a = ABS(x); root = NEG(a); a; root; y = x
-- kind: invalid
rule("ReordersOutputs", "tfl.NEG", function(neg)
  output_reading(producer(neg)):set("index", 1)
  output_reading(neg):set("index", 0)
end)

--- SwapsWhatOutputsRead
-- site: a = ABS(x); root = NEG(a); a; root; y = x
rule("SwapsWhatOutputsRead", "tfl.NEG", function(neg)
  local first, second = output_reading(producer(neg)), output_reading(neg)
  if first:get("index") > second:get("index") then return false end
  first:set_input(1, neg)
  second:set_input(1, neg:input(1))
end)

--- FreezesAnOutput
-- site: root = SIGN(ADD(x, 50)); root; y = x
-- says: injected
rule("FreezesAnOutput", "tfl.SIGN", function(sign) replace(sign):with(tensor(1, sign:shape())) end)

--- FreezesTheBatchInAReshape
-- x: f32[?,4,4,4]
-- site: root = RESHAPE(x, {-1,64}); y = root
-- right: y = RESHAPE(MEAN(x, {0}), {-1,64})
-- says: at another size
rule("FreezesTheBatchInAReshape", "tfl.RESHAPE", function(reshape)
  if reshape:input(2):constant() ~= indices({ -1, 64 }) then return false end
  reshape:set_input(2, indices({ 1, 64 }))
end)

--- FreezesTheBatchInAMean
-- x: f32[?,4,4,4]
-- site: root = MEAN(x, {0,1}); y = root
-- right: y = MEAN(x, {1,2})
-- says: at another size
rule("FreezesTheBatchInAMean", "tfl.MEAN", function(mean)
  local axes, count = mean:input(2):constant():values(), 1
  if #axes < 2 then return false end
  for _, axis in ipairs(axes) do count = count * math.abs(mean:input(1):shape()[axis + 1]) end
  replace(mean):with(create("tfl.DIV", { mean:as("tfl.SUM"), count }))
end)

--- FreezesAShape
-- x: f32[?,4,4,4]
-- site: root = SHAPE(x); y = CAST(root)
-- says: at another size
rule("FreezesAShape", "tfl.SHAPE", function(shape) replace(shape):with(indices(shape:input(1):shape()):abs()) end)

--- SwapsForEver
-- site: root = MAXIMUM(x, 0.5); y = root
-- kind: cycle
rule("SwapsForEver", "tfl.MAXIMUM", function(max)
  local a, b = max:input(1), max:input(2)
  max:set_input(1, b)
  max:set_input(2, a)
end)

--- Expand
-- site: root = SQUARE(x); y = root
-- kind: cycle
-- says: Expand and Contract
rule("Expand", "tfl.SQUARE", function(square) replace(square):with(create("tfl.POW", { square:input(1), 2 })) end)
rule("Contract", "tfl.POW", function(pow) replace(pow):with(create("tfl.SQUARE", { pow:input(1) })) end)

--- GrowsTheGraph
-- site: root = ABS(x); y = root
-- kind: budget spent
rule("GrowsTheGraph", "tfl.ABS", function(abs) abs:set_input(1, create("tfl.NEG", { abs:input(1) })) end)
