#pragma once

#include <string_view>

namespace passlens::lua {

/// Lua's matcher can backtrack for years inside one instruction, and nothing can interrupt it. So each search is first
/// rehearsed in Lua, along the same path, where the budget counts it. The results still come from Lua's own matcher.
inline constexpr std::string_view counted_patterns = R"lua(
local raw = { find = string.find, match = string.match, gmatch = string.gmatch, gsub = string.gsub }
local find, match, sub, type, tointeger, max = string.find, string.match, string.sub, type, math.tointeger, math.max

local function class_at(pattern, first)
  local function after(at) return at + (sub(pattern, at, at) == "%" and 2 or 1) end
  if sub(pattern, first, first) ~= "[" then return sub(pattern, first, after(first) - 1) end
  local at = first + #match(pattern, "^%[%^?", first)
  repeat at = after(at) until at > #pattern or sub(pattern, at, at) == "]"
  return sub(pattern, first, at)
end

local function items_of(pattern)
  local items, at = {}, 1
  while at <= #pattern do
    local fixed = match(pattern, "^[()]", at) or match(pattern, "^%%b..", at) or match(pattern, "^%%%d", at) or
        match(pattern, "^%$$", at) or match(pattern, "^%%f", at) and "%f" .. class_at(pattern, at + 2)
    local text = fixed or class_at(pattern, at)
    local times = not fixed and match(pattern, "^[*+?-]", at + #text) or ""
    items[#items + 1] = { text = text, times = times, test = not fixed and text == "$" and "^%$" or "^" .. text }
    at = at + #text + #times
  end
  local open, captures = {}, {}
  for i = 1, #items do
    local item = items[i]
    if item.text == "(" then open[#open + 1], captures[#captures + 1] = item, item end
    if item.text == ")" and #open > 0 then open[#open].closer, open[#open] = item, nil end
    item.opener = match(item.text, "^%%b(.)")
    item.repeats = captures[tointeger(match(item.text, "^%%(%d)$") or 0)]
  end
  return items
end

-- Where a match of the items from the i-th on ends, if one starts at `at`.
local function match_end(text, items, i, at)
  local item = items[i]
  if not item then return at end
  local times, capture = item.times, item.repeats
  if item.text == "(" or item.text == ")" then
    item.at = at
    return match_end(text, items, i + 1, at)
  elseif capture and capture.closer and capture.closer.at then
    local same = sub(text, capture.at, capture.closer.at - 1)
    return sub(text, at, at + #same - 1) == same and match_end(text, items, i + 1, at + #same)
  elseif times == "-" then
    for stop = at, #text + 1 do
      local last = match_end(text, items, i + 1, stop)
      if last or not find(text, item.test, stop) then return last end
    end
  end
  local first, last = find(text, item.test .. times, at)
  if item.opener and sub(text, at, at) == item.opener then
    for _ = at, last or #text do end -- %b has read this far.
  end
  if not first then return nil end
  for stop = last + 1, times == "" and last + 1 or times == "+" and at + 1 or at, -1 do
    local found = match_end(text, items, i + 1, stop)
    if found then return found end
  end
end

-- A function that rehearses the search for the next match, and tells whether there may be another.
local function rehearsal(text, pattern, start, takes_anchor)
  local function is_text(x) return type(x) == "string" or type(x) == "number" end
  local at, previous = tointeger(start or 1), nil
  if not (at and is_text(text) and is_text(pattern) and (find(pattern, "[*+?-]") or find(pattern, "%%b"))) then
    return function() end
  end
  local is_anchored = takes_anchor and sub(pattern, 1, 1) == "^"
  local items = items_of(sub(pattern, is_anchored and 2 or 1))
  text = text .. ""
  at = max(at < 0 and #text + at + 1 or at, 1)
  return function()
    for first = at, #text + 1 do
      local last = match_end(text, items, 1, first)
      if is_anchored then return false end
      if last and last ~= previous then
        at, previous = last, last
        return true
      end
    end
  end
end

function string.find(text, pattern, start, is_plain)
  if not is_plain then rehearsal(text, pattern, start, true)() end
  return raw.find(text, pattern, start, is_plain)
end

function string.match(text, pattern, start)
  rehearsal(text, pattern, start, true)()
  return raw.match(text, pattern, start)
end

function string.gmatch(text, pattern, start)
  local next_match, rehearse = raw.gmatch(text, pattern, start), rehearsal(text, pattern, start, false)
  return function()
    rehearse()
    return next_match()
  end
end

function string.gsub(text, pattern, replacement, most)
  local rehearse = rehearsal(text, pattern, 1, true)
  for _ = 1, tointeger(most or math.maxinteger) or 0 do
    if not rehearse() then break end
  end
  return raw.gsub(text, pattern, replacement, most)
end
)lua";

}  // namespace passlens::lua
