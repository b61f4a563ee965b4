#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>

namespace passlens {

/// 128 bits: wide enough that equal hashes are taken for equal contents.
struct Hash {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  auto operator<=>(const Hash&) const = default;
};

Hash hash_bytes(std::span<const std::byte> bytes);

/// Hashes numbers, structs of integers without padding, and ranges of those.
class Hasher {
 public:
  template <class T>
  Hasher& add(const T& item) {
    if constexpr (std::ranges::sized_range<T>) {
      add(std::ranges::size(item));
      for (const auto& element : item) add(element);
    } else {
      static_assert(std::has_unique_object_representations_v<T> || std::is_floating_point_v<T>);
      const auto bytes = std::as_bytes(std::span(&item, 1));
      bytes_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }
    return *this;
  }

  Hash finish() const { return hash_bytes(std::as_bytes(std::span(bytes_))); }

 private:
  std::string bytes_;
};

template <class... Items>
Hash hash_of(const Items&... items) {
  Hasher hasher;
  (hasher.add(items), ...);
  return hasher.finish();
}

}  // namespace passlens

template <>
struct std::hash<passlens::Hash> {
  std::size_t operator()(const passlens::Hash& key) const noexcept { return key.low; }
};
