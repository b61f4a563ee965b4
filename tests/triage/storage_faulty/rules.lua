-- Rules that go wrong in the bags. storage_test.cpp says what the fields mean.

run_before("allocate")

local function move_bag(object, target)
  for _, each in ipairs(coco.objects(object:get("bag"))) do each:set("bag", target) end
end

-- The object that the tree of `eval` loads first.
local function first_loaded(eval)
  local node = eval:input(1)
  while node.op ~= "coco.Load" do node = node:input(1) end
  return node:input(1):producer()
end

local function at_culprit(name, ops, edit)
  local has_run = false
  rule(name, ops, function(node)
    if has_run or node.name ~= culprit then return decline("it is not the place") end
    has_run = true
    edit(node)
  end)
end

--- ReusesAfterTheFirstRead
-- site: a = Softmax(x); b = Softmax(a); culprit = Softmax(b); y = Sub(Softmax(culprit), a)
-- says: has overwritten elements 0 to 63
rule("ReusesAfterTheFirstRead", "coco.Eval", function(eval)
  local source = first_loaded(eval)
  if source.op ~= "coco.Eval" or #coco.objects(eval:get("bag")) > 1 then return decline("nothing to reuse") end
  local grandparent = first_loaded(source)
  if grandparent.op ~= "coco.Eval" or #coco.objects(grandparent:get("bag")) > 1 then return decline("it is taken") end
  if source:use_count() > 1 or grandparent:use_count() == 1 then return decline("it is left to the built-in rule") end
  eval:set("bag", grandparent:get("bag"))
end)

--- ForgetsThatOutputsAreReadAtTheEnd
-- site: a = Softmax(x); a; culprit = Softmax(Softmax(a)); y = Softmax(culprit)
-- says: at the end reads
at_culprit("ForgetsThatOutputsAreReadAtTheEnd", "coco.Eval", function(eval)
  eval:set("bag", first_loaded(first_loaded(eval)):get("bag"))
end)

--- ForgetsAView
-- site: a = Softmax(x); v = Reshape(a, {1,2,8,4}); culprit = Softmax(Softmax(a)); y = MatMul(Reshape(culprit, {1,2,4,8}), v)
-- says: has overwritten elements 0 to 63
at_culprit("ForgetsAView", "coco.Eval", function(eval) move_bag(eval, first_loaded(first_loaded(eval)):get("bag")) end)

--- ConvolvesInPlace
-- site: culprit = Conv2D(Softmax(x), f32[4,3,3,4]{~}, pads={1,1,1,1}); y = Softmax(culprit)
-- says: overwrites elements 0 to 63 while it still needs them
at_culprit("ConvolvesInPlace", "coco.Eval", function(eval) eval:set("bag", first_loaded(eval):get("bag")) end)

--- ComputesInPlaceAtAnOffset
-- site: a = Softmax(x); culprit = Mul(a, a); y = Softmax(culprit)
-- says: overwrites elements 1 to 63 while it still needs them
at_culprit("ComputesInPlaceAtAnOffset", "coco.Eval", function(eval)
  eval:set("bag", first_loaded(eval):get("bag"))
  eval:set("offset", 1)
end)

--- ComputesInPlaceInAnotherLayout
-- site: a = Softmax(x); culprit = Mul(a, a); y = Softmax(culprit)
-- says: while it still needs them
at_culprit("ComputesInPlaceInAnotherLayout", "coco.Eval", function(eval)
  eval:set("bag", first_loaded(eval):get("bag"))
  eval:set("layout", { 0, 3, 1, 2 })
end)

--- PacksOneElementTooTightly
-- site: a = Softmax(x); culprit = Softmax(a); y = Sub(Softmax(culprit), a)
-- says: elements 63 to 63
at_culprit("PacksOneElementTooTightly", "coco.Eval", function(eval)
  eval:set("bag", first_loaded(eval):get("bag"))
  eval:set("offset", 63)
end)

--- OverwritesWithWhatLooksTheSame
-- site: a = Softmax(x); culprit = Relu(a); y = Sub(Softmax(culprit), a)
-- says: injected at the step's boundary
at_culprit("OverwritesWithWhatLooksTheSame", "coco.Eval", function(eval) eval:set("bag", first_loaded(eval):get("bag")) end)

--- RunsBeforeItsOperand
-- site: culprit = Softmax(Softmax(x)); y = Softmax(culprit)
-- says: has written it
at_culprit("RunsBeforeItsOperand", "coco.Eval", function(eval) eval:set("position", first_loaded(eval):get("position") - 1) end)

--- RunsAfterItsReader
-- site: culprit = Softmax(x); y = Softmax(Softmax(culprit))
-- says: has written it
at_culprit("RunsAfterItsReader", "coco.Eval", function(eval) eval:set("position", coco.next_position()) end)

--- HoistsAWriteIntoAnotherLife
-- site: a = Softmax(Softmax(Softmax(x))); culprit = Softmax(Neg(x)); y = Sub(Softmax(a), Softmax(culprit))
-- says: has overwritten
run_after("allocate")
at_culprit("HoistsAWriteIntoAnotherLife", "coco.Eval", function(eval)
  local neg = first_loaded(eval)
  local earlier = 0
  for _, other in ipairs(coco.objects(neg:get("bag"))) do
    if coco.position(other) < coco.position(neg) then earlier = math.max(earlier, coco.position(other)) end
  end
  neg:set("position", earlier + 1)
end)

--- TransposesByTheWrongLayout
-- site: culprit = Transpose(Softmax(x), {0,3,1,2}); y = Softmax(culprit)
at_culprit("TransposesByTheWrongLayout", "coco.View", function(view) view:input(1):set("layout", { 0, 2, 3, 1 }) end)

--- ChangesTheLayoutUnderAShuffle
-- site: culprit = Softmax(x); y = Concat(culprit, Softmax(culprit), axis=3)
at_culprit("ChangesTheLayoutUnderAShuffle", "coco.Eval", function(eval) eval:set("layout", { 0, 3, 1, 2 }) end)

--- ShiftsAnObjectUnderItsView
-- site: culprit = Softmax(x); y = Softmax(Reshape(culprit, {8,8}))
-- says: is now
at_culprit("ShiftsAnObjectUnderItsView", "coco.Eval", function(eval) eval:set("offset", 4) end)

--- LeavesAViewBehind
-- site: culprit = Softmax(x); y = Softmax(Reshape(culprit, {8,8}))
-- says: is not there
at_culprit("LeavesAViewBehind", "coco.Eval", function(eval) eval:set("bag", coco.unused_bag()) end)

--- OverwritesTheSourceOfACopy
-- site: a = Softmax(x); culprit = Softmax(Softmax(a)); y = Sub(Softmax(culprit), Transpose(a, {0,2,1,3}))
-- says: coco.Copy
at_culprit("OverwritesTheSourceOfACopy", "coco.Eval", function(eval) eval:set("bag", first_loaded(first_loaded(eval)):get("bag")) end)

--- PacksAsIfTheBatchWereOne
-- x: f32[?,4,4,4]
-- site: a = Softmax(x); culprit = Softmax(a); y = Sub(Softmax(culprit), a)
-- says: at another size
at_culprit("PacksAsIfTheBatchWereOne", "coco.Eval", function(eval)
  eval:set("bag", first_loaded(eval):get("bag"))
  eval:set("offset", 64)
end)

--- GivesALayoutThatIsNone
-- site: culprit = Softmax(x); y = Softmax(culprit)
-- kind: invalid
-- says: does not order the axes
at_culprit("GivesALayoutThatIsNone", "coco.Eval", function(eval) eval:set("layout", { 0, 1, 1, 2 }) end)

--- GivesAnOffsetBeforeTheBag
-- site: culprit = Softmax(x); y = Softmax(culprit)
-- kind: invalid
-- says: its offset is -1
at_culprit("GivesAnOffsetBeforeTheBag", "coco.Eval", function(eval) eval:set("offset", -1) end)
