#include "core/ir/step.h"

namespace passlens {

const Edit& Step::main_edit() const {
  const auto replace = std::ranges::find(edits, Edit::Kind::replace, &Edit::kind);
  if (replace != edits.end()) return *replace;
  const auto in_place = std::ranges::find_if(edits, [&](const Edit& edit) {
    const Change* changed = change(edit.subject.node);
    return changed != nullptr && changed->before;
  });
  return in_place != edits.end() ? *in_place : edits.at(0);
}

const Source& Step::source() const {
  const Edit& edit = main_edit();
  return (edit.kind == Edit::Kind::replace ? edit : edits.front()).source;
}

const Change* Step::change(NodeId id) const {
  const auto found = std::ranges::lower_bound(changes, id, {}, &Change::id);
  return found != changes.end() && found->id == id ? &*found : nullptr;
}

bool Step::edits_in_place(NodeId id) const {
  if (root == no_node) return false;
  return std::ranges::any_of(edits, [&](const Edit& edit) {
    return edit.subject.node == id &&
           (edit.kind == Edit::Kind::set || edit.kind == Edit::Kind::rewire || edit.kind == Edit::Kind::retype);
  });
}

}  // namespace passlens
