#include "core/triage/compare/links.h"

namespace passlens::pairing {

std::vector<std::size_t> Links::active(const Index& index, ValueId value) const {
  const auto found = index.find(value);
  std::vector<std::size_t> numbers = found == index.end() ? std::vector<std::size_t>() : found->second;
  std::erase_if(numbers, [&](std::size_t number) { return !is_active_[number]; });
  return numbers;
}

const Link* Links::of_leader(ValueId value) const {
  const std::vector<std::size_t> numbers = active(by_leader_, value);
  return numbers.empty() ? nullptr : &links_[numbers.front()];
}

const Link* Links::of_follower(ValueId value, std::span<const ValueId> preferred) const {
  const std::vector<std::size_t> numbers = active(by_follower_, value);
  for (const std::size_t number : numbers.size() > 1 ? numbers : std::vector<std::size_t>()) {
    if (std::ranges::count(preferred, links_[number].leader) > 0) return &links_[number];
  }
  return numbers.empty() ? nullptr : &links_[numbers.front()];
}

std::vector<const Link*> Links::all() const {
  std::vector<const Link*> found;
  for (std::size_t number = 0; number < links_.size(); ++number) {
    if (is_active_[number]) found.push_back(&links_[number]);
  }
  std::ranges::stable_sort(found, {}, [&](const Link* link) { return leader.place(link->leader.node); });
  return found;
}

void Links::toggle(std::size_t number) {
  is_active_[number].flip();
  journal_.push_back(number);
}

void Links::add(Link link) {
  by_leader_[link.leader].push_back(links_.size());
  by_follower_[link.follower].push_back(links_.size());
  is_active_.push_back(false);
  toggle(links_.size());
  links_.push_back(std::move(link));
}

void Links::remove(const Link& link) {
  for (const std::size_t number : active(by_leader_, link.leader)) {
    if (&links_[number] == &link) toggle(number);
  }
}

void Links::release(ValueId leader_value, ValueId follower_value) {
  std::vector<ValueId> followers{follower_value};
  for (const std::size_t number : active(by_leader_, leader_value)) followers.push_back(links_[number].follower);
  for (const ValueId value : followers) {
    for (const std::size_t number : active(by_follower_, value)) {
      // Inputs stay paired, whatever else turns out.
      if (!leader.graph()[links_[number].leader.node].is(Category::input)) toggle(number);
    }
  }
}

void Links::rewind(std::size_t mark) {
  for (; journal_.size() > mark; journal_.pop_back()) is_active_[journal_.back()].flip();
}

Region Links::leader_region(ValueId root, std::size_t most_nodes) const {
  return leader.region_behind(root, [&](ValueId value) { return value != root && of_leader(value); }, most_nodes);
}

Feeding::Feeding(const Links& links, std::vector<ValueId> anchors)
    : links_(links),
      anchors_(std::move(anchors)),
      interpreter_(links.follower.graph(), [this](ValueId value) { return bind(value); }) {}

Type Feeding::type_fed(const Link& link) const {
  return in_units_of(links_.follower.type(link.follower), links_.leader.type(link.leader));
}

Term Feeding::bind(ValueId value) const {
  const Link* link = link_of(value);
  if (link != nullptr && links_.leader.at(link->leader).term) {
    const Type type = type_fed(*link);
    const Stored numbers{links_.leader.at(link->leader).term,
                         in_units_of(links_.leader.type(link->leader), type).quantization};
    const Stored arranged = link->arrangement.inverse()(numbers);
    return type.dtype == DType::unknown ? arranged.raw : arranged.stored_as(type);
  }
  const Subject::Known& known = links_.follower.at(value);
  return known.is_given || !known.varies ? known.term : Term();
}

Stored Feeding::numbers(ValueId value, const Type& counterpart) {
  const Term term = interpreter_.term(value);
  const Link* link = link_of(value);
  const Type type =
      link != nullptr ? type_fed(*link) : Type{term.dtype(), {}, links_.follower.type(value).quantization};
  return {term, in_units_of(type, counterpart).quantization};
}

}  // namespace passlens::pairing
