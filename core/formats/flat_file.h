#pragma once

#include <flatbuffers/flatbuffers.h>

#include "core/formats/files.h"
#include "core/formats/unfolding.h"

// What the readers of FlatBuffers share. A string or a vector that is absent counts as empty.
namespace passlens {

using Bytes = std::span<const std::byte>;

template <class T>
std::size_t count_of(const flatbuffers::Vector<T>* items) {
  return items != nullptr ? items->size() : 0;
}

template <class To = Int, class From>
std::vector<To> copy_of(const flatbuffers::Vector<From>* items) {
  std::vector<To> copy(count_of(items));
  // The verifier does not see to it that elements of eight bytes are aligned.
  for (std::size_t i = 0; i < copy.size(); ++i) {
    From item{};
    std::memcpy(&item, items->Data() + (i * sizeof(From)), sizeof(From));
    copy[i] = static_cast<To>(flatbuffers::EndianScalar(item));
  }
  return copy;
}

inline Bytes bytes_of(const flatbuffers::Vector<std::uint8_t>* items) {
  return items != nullptr ? std::as_bytes(std::span(items->data(), items->size())) : Bytes();
}

inline std::string_view view_of(const flatbuffers::String* text) {
  return text != nullptr ? text->string_view() : std::string_view();
}

/// The bytes of a file. Any number of its tables may point at one string or vector, so each copy is counted.
class FlatFile {
 public:
  explicit FlatFile(const Path& path);

  std::string_view contents() const { return {contents_.get(), size_}; }
  /// Keeps the contents alive.
  std::shared_ptr<const void> owner() const { return contents_; }
  flatbuffers::Verifier verifier() const;
  Allowance& allowance() { return allowance_; }

  std::string text(std::string_view text);
  std::string text(const flatbuffers::String* stored) { return text(view_of(stored)); }
  template <class To = Int, class From>
  std::vector<To> numbers(const flatbuffers::Vector<From>* items) {
    allowance_.spend(count_of(items) * sizeof(To));
    return copy_of<To>(items);
  }

  /// Data is `inside` the FlatBuffer, unless an `offset` places it behind.
  Bytes data(const flatbuffers::Vector<std::uint8_t>* inside, std::uint64_t offset, std::uint64_t size) const;
  /// It shares the file's bytes if they are aligned.
  Tensor tensor(DType dtype, Ints dims, Bytes bytes);

 private:
  std::size_t size_;
  std::shared_ptr<char> contents_;
  Allowance allowance_;
};

}  // namespace passlens
