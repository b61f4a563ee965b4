-- Rules that use the bags in bolder ways than the built-in ones, and are right.

run_before("allocate")

local instructions = { "coco.Eval", "coco.Copy", "coco.Shuffle" }

--- FirstFreeBag
-- site: y = Sub(Softmax(Softmax(Transpose(Softmax(x), {0,2,1,3}))), x)
rule("FirstFreeBag", instructions, function(instruction)
  local own = instruction:get("bag")
  if coco.bag(own).first < instruction:get("position") then return decline("it is not the first to write its bag") end
  local free = coco.free_bags(instruction:get("position"))[1]
  if not free then return decline("no bag is free") end
  for _, object in ipairs(coco.objects(own)) do object:set("bag", free) end
end)

--- OneArena
-- site: y = Sub(Softmax(Softmax(Reshape(Softmax(x), {1,4,4,4}))), x)
rule("OneArena", instructions, function(instruction)
  local own = instruction:get("bag")
  if own == 1000000 then return decline("it is in the arena") end
  local arena = coco.bag(1000000)
  for _, object in ipairs(coco.objects(own)) do
    object:set("bag", 1000000)
    object:set("offset", object:get("offset") + (arena and arena.bytes // 4 or 0))
  end
end)

--- SquaresInPlace
-- site: a = Softmax(x); y = Softmax(Mul(a, a))
rule("SquaresInPlace", "coco.Eval", function(eval)
  local mul = eval:input(1)
  if mul.op ~= "coco.Mul" or mul:input(1).op ~= "coco.Load" then return decline("it is another tree") end
  local source = mul:input(1):input(1)
  if source.op ~= "coco.Eval" or coco.bag(source:get("bag")).last > coco.position(mul) then return decline("it lives on") end
  eval:set("bag", source:get("bag"))
end)

--- StoresChannelsFirst
-- site: y = Softmax(Softmax(x))
rule("StoresChannelsFirst", "coco.Eval", function(eval)
  for _, user in ipairs(eval:users()) do
    if user.op ~= "coco.Load" and user.op ~= "canon.Push" then return decline("its elements are counted", user) end
  end
  if #eval:shape() == 4 then eval:set("layout", { 0, 3, 1, 2 }) end
end)

--- WritesACopyOverItsSource
-- site: a = Softmax(x); y = Sub(Softmax(Softmax(a)), a)
rule("WritesACopyOverItsSource", "coco.Load", function(load)
  local source = load:input(1):producer()
  if source.op ~= "coco.Eval" or source:use_count() < 2 or #coco.objects(source:get("bag")) > 1 then return decline("no") end
  load:set_input(1, create("coco.Copy", { source }, { bag = source:get("bag"), position = source:get("position") + 1 }))
end)

--- RunsALittleEarlier
-- site: y = Softmax(Softmax(x))
run_after("allocate")
rule("RunsALittleEarlier", instructions, function(instruction)
  if instruction:get("position") % 10 == 0 then instruction:set("position", instruction:get("position") - 5) end
end)
