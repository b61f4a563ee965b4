local function is_untouched(body, i)
  for _, argument in ipairs(body:arguments()) do
    if body:results()[i] == argument then return true end
  end
  return false
end

rule("BypassLoop", "tf.While", function(loop)
  local body = loop:region("body")
  for i = 1, loop:output_count() do
    local result = loop:output(i)
    if result:use_count() > 0 and is_untouched(body, i) then
      replace(result):with(loop:input(i))
      return applied()
    end
  end
  return decline("the body changes all that is read")
end)
