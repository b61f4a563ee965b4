#include "core/ir/attribute.h"

#include <fmt/ranges.h>

#include <array>

#include "core/ir/source.h"

namespace passlens {

std::string_view Attribute::kind() const {
  static constexpr std::array<std::string_view, std::variant_size_v<Variant>> kinds{
      "true or false", "an integer", "a real number", "text", "a list of integers", "an element type", "a tensor"};
  return kinds.at(value_.index());
}

Hash Attribute::hash() const {
  return std::visit(
      [&]<class T>(const T& value) {
        if constexpr (std::is_same_v<T, Tensor>) {
          return value.hash();
        } else {
          return hash_of(value_.index(), value);
        }
      },
      value_);
}

std::string to_string(const Attribute& attribute) {
  return std::visit(
      []<class T>(const T& value) {
        if constexpr (std::is_same_v<T, Tensor>) {
          return to_string(value);
        } else if constexpr (std::is_same_v<T, double>) {
          // Files hold 32 bits, and 0.1 should not read as 0.10000000149.
          const auto narrow = static_cast<float>(value);
          return narrow == value ? fmt::format("{}", narrow) : fmt::format("{}", value);
        } else {
          return fmt::format("{}", value);
        }
      },
      attribute.variant());
}

Attributes::Attributes(std::initializer_list<Entry> entries) {
  for (const auto& [name, value] : entries) set(name, value);
}

const Attribute* Attributes::find(std::string_view name) const {
  const auto entry = std::ranges::find(begin(), end(), name, &Entry::first);
  return entry == end() ? nullptr : &entry->second;
}

const Attribute& Attributes::get(std::string_view name) const {
  const Attribute* attribute = find(name);
  if (attribute == nullptr) fail("it has no attribute '{}'", name);
  return *attribute;
}

void Attributes::set(std::string_view name, Attribute value) {
  if (entries_.use_count() != 1) entries_ = std::make_shared<std::vector<Entry>>(begin(), end());
  const auto place = std::ranges::lower_bound(*entries_, name, {}, &Entry::first);
  if (place != entries_->end() && place->first == name) {
    place->second = std::move(value);
  } else {
    entries_->emplace(place, intern(name), std::move(value));
  }
}

}  // namespace passlens
