#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/ir/tensor.h"

namespace passlens {

class Attribute {
 public:
  using Variant = std::variant<bool, Int, double, std::string, Ints, DType, Tensor>;

  Attribute(bool value) : value_(value) {}
  Attribute(int value) : value_(Int{value}) {}
  Attribute(Int value) : value_(value) {}
  Attribute(double value) : value_(value) {}
  Attribute(const char* value) : value_(std::string(value)) {}
  Attribute(std::string value) : value_(std::move(value)) {}
  Attribute(Ints value) : value_(std::move(value)) {}
  Attribute(DType value) : value_(value) {}
  Attribute(Tensor value) : value_(std::move(value)) {}

  bool flag() const { return as<bool>(); }
  Int integer() const { return as<Int>(); }
  double real() const { return as<double>(); }
  const std::string& text() const { return as<std::string>(); }
  const Ints& ints() const { return as<Ints>(); }
  DType dtype() const { return as<DType>(); }
  const Tensor& tensor() const { return as<Tensor>(); }

  const Variant& variant() const { return value_; }
  /// Such as "an integer", for messages.
  std::string_view kind() const;
  Hash hash() const;
  bool operator==(const Attribute&) const = default;

 private:
  template <class T>
  const T& as() const {
    const T* value = std::get_if<T>(&value_);
    if (value == nullptr) fail("an attribute is {}, not {}", kind(), Attribute(T{}).kind());
    return *value;
  }

  Variant value_;
};

std::string to_string(const Attribute& attribute);

/// Attributes by name, kept in the order of their names. Copies share them until one is changed, since most versions
/// of a node differ only in their operands.
class Attributes {
 public:
  using Entry = std::pair<std::string_view, Attribute>;

  Attributes() = default;
  Attributes(std::initializer_list<Entry> entries);

  const Attribute* find(std::string_view name) const;
  const Attribute& get(std::string_view name) const;
  void set(std::string_view name, Attribute value);

  auto begin() const { return entries().begin(); }
  auto end() const { return entries().end(); }
  bool empty() const { return entries_ == nullptr; }
  bool operator==(const Attributes& other) const {
    return entries_ == other.entries_ || std::ranges::equal(entries(), other.entries());
  }

 private:
  std::span<const Entry> entries() const { return entries_ ? *entries_ : std::span<const Entry>(); }

  std::shared_ptr<std::vector<Entry>> entries_;
};

}  // namespace passlens
