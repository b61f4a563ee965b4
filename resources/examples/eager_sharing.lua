-- Shares bags, with a bug: an Eval may take a bag that its own tree still reads.
--
--     passlens-cli check residual.pbtxt --pipeline coco --passes eager_sharing.lua

run_before("allocate")

rule("EagerSharing", "coco.Eval", function(eval)
  local own, position = eval:get("bag"), eval:get("position")
  if coco.bag(own).first < position then return decline("it is not the first to write its bag") end
  local free = coco.free_bags(position + 1)[1] -- Without the + 1 the rule is right.
  if not free or free == own then return decline("no bag is free") end
  for _, object in ipairs(coco.objects(own)) do object:set("bag", free) end
end, { legal_when = "The other bag is not needed after this instruction." })
