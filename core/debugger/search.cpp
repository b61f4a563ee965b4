#include "core/debugger/search.h"

#include <sstream>

#include "core/ir/text.h"

namespace passlens {
namespace {

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// `1×?x3` and `[1,?,3]` both give ",1,?,3,". Nothing, if the text is not dimensions.
std::string as_dimensions(std::string_view text) {
  std::string dimensions = ",";
  for (const char c : text) {
    if (has("0123456789?", {&c, 1})) {
      dimensions += c;
    } else if (!has("x×,[]()", {&c, 1})) {
      return {};
    } else if (!dimensions.ends_with(',')) {
      dimensions += ',';
    }
  }
  return dimensions.size() == 1 ? "" : dimensions.ends_with(',') ? dimensions : dimensions + ',';
}

/// A shape is often written with a space after each comma, and is still one word.
std::string without_spaces_after_commas(std::string_view query) {
  std::string text;
  for (const char c : query) {
    if (c != ' ' || !text.ends_with(',')) text += c;
  }
  return text;
}

}  // namespace

struct NodeSearch::Word {
  explicit Word(std::string given) : text(std::move(given)) {
    for (const std::string_view prefix : {"name:", "op:", "type:", "shape:"}) {
      if (!text.starts_with(prefix) || !field.empty()) continue;
      field = prefix;
      text.erase(0, prefix.size());
    }
    type = " " + text;
    dimensions = text == "scalar" ? ";" : as_dimensions(text);
  }

  bool matches(const Entry& entry) const {
    const auto looks_at = [&](std::string_view one) { return field.empty() || field == one; };
    if (text.empty() || (text.starts_with('#') && text.substr(1) == std::to_string(entry.node->id))) return true;
    return (looks_at("name:") && has(entry.name, text)) || (looks_at("op:") && has(entry.op, text)) ||
           (field.empty() && has(text, "_") && entry.label.starts_with(text)) ||
           (looks_at("type:") && has(entry.types, type)) ||
           (looks_at("shape:") && !dimensions.empty() && has(entry.shapes, dimensions));
  }

  std::string text;
  std::string_view field;
  std::string type;
  std::string dimensions;
};

void NodeSearch::learn(int step) {
  if (step == cursor_.position() && !order_.empty()) return;
  cursor_.seek(step);
  order_.clear();
  entries_.resize(std::max<std::size_t>(entries_.size(), cursor_.graph().id_limit()));
  const auto add = [&](const NodeVersion& node) {
    order_.push_back(node->id);
    Entry& entry = entries_[node->id];
    if (entry.node == node) return;
    entry = {node, lower_case(node->name), lower_case(label(*node)), lower_case(node->op->name)};
    for (const Type& type : node->results) {
      entry.types += " " + to_string(type);
      if (type.shape) entry.shapes += type.rank() == 0 ? ";" : as_dimensions(shape_text(type.dims()));
    }
  };
  if (step > 0) {
    for (const Change& change : cursor_.history().step(step).changes) {
      if (change.before && !change.after) add(change.before);
    }
  }
  for (const NodeId id : cursor_.graph().post_order()) add(cursor_.graph().version(id));
}

std::vector<NodeVersion> NodeSearch::find(int step, std::string_view query) {
  learn(step);
  std::vector<Word> words;
  std::istringstream stream(lower_case(without_spaces_after_commas(query)));
  for (std::string word; stream >> word;) words.emplace_back(word);

  const std::string_view first = words.empty() ? std::string_view() : words.front().text;
  const std::string whole_op = fmt::format(".{}", first);
  std::array<std::vector<NodeVersion>, 4> by_rank;
  for (const NodeId id : order_) {
    const Entry& entry = entries_[id];
    if (!std::ranges::all_of(words, [&](const Word& word) { return word.matches(entry); })) continue;
    const bool is_named = !first.empty() && (entry.name == first || entry.label == first);
    const int rank = is_named ? 0 : entry.op.ends_with(whole_op) ? 1 : entry.node->is(Category::constant) ? 3 : 2;
    by_rank.at(rank).push_back(entry.node);
  }
  std::vector<NodeVersion> found;
  for (std::vector<NodeVersion>& nodes : by_rank) std::ranges::move(nodes, std::back_inserter(found));
  return found;
}

}  // namespace passlens
