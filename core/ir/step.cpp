#include "core/ir/step.h"

namespace passlens {

const Edit& Step::main_edit() const {
  const auto replace = std::ranges::find(edits, Edit::Kind::replace, &Edit::kind);
  return replace != edits.end() ? *replace : edits.at(0);
}

const Change* Step::change(NodeId id) const {
  const auto found = std::ranges::lower_bound(changes, id, {}, &Change::id);
  return found != changes.end() && found->id == id ? &*found : nullptr;
}

bool Step::edits_in_place(NodeId id) const {
  if (root == no_node) return false;
  return std::ranges::any_of(edits, [&](const Edit& edit) {
    return edit.subject.node == id && (edit.kind == Edit::Kind::set || edit.kind == Edit::Kind::rewire);
  });
}

}  // namespace passlens
