rule("ReuseBag", "coco.Eval", function(eval)
  local own, now = eval:get("bag"), eval:get("position")
  if coco.bag(own).first < now then
    return decline("it shares a bag already")
  end
  local free = coco.free_bags(now)[1]
  if not free or free == own then
    return decline("no bag is free")
  end
  for _, object in ipairs(coco.objects(own)) do
    object:set("bag", free)
  end
end)
