#include "core/formats/flat_output.h"

#include <array>

namespace passlens {
namespace {

using flatbuffers::uoffset_t;

/// A vector behind the FlatBuffer starts with a header of this size, which ends with its length.
constexpr std::size_t alignment = 64;

std::size_t aligned(std::size_t size) { return (size + alignment - 1) / alignment * alignment; }

}  // namespace

bool FlatOutput::is_large(const Tensor& tensor) { return tensor.bytes().size() > 16 * alignment; }

FlatOutput::Data FlatOutput::data_for(const Tensor& tensor) {
  constexpr std::size_t vector_alignment = 16;
  const std::span<const std::byte> bytes = is_large(tensor) ? std::span<const std::byte>() : tensor.bytes();
  const auto [entry, is_new] = inside_.try_emplace(hash_bytes(bytes));
  if (is_new) {
    require(builder.GetSize() < FLATBUFFERS_MAX_BUFFER_SIZE / 2, "its small constants are over the limit of 1 GiB");
    builder.ForceVectorAlignment(bytes.size(), 1, vector_alignment);
    entry->second = builder.CreateVector(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  }
  return entry->second;
}

std::size_t FlatOutput::place_behind(const Tensor& tensor) {
  const std::span<const std::byte> bytes = tensor.bytes();
  const auto [entry, is_new] =
      places_.try_emplace({bytes.data(), bytes.size()}, size_behind_ + alignment - sizeof(uoffset_t));
  if (is_new) {
    behind_.push_back(tensor);
    size_behind_ += alignment + aligned(bytes.size());
  }
  return entry->second;
}

void FlatOutput::write(const Path& path, std::string_view what) {
  std::uint8_t* const start = builder.GetBufferPointer();
  const std::size_t size = builder.GetSize();
  require(aligned(size) + size_behind_ + (2 * alignment) < FLATBUFFERS_MAX_BUFFER_SIZE,
          "it is over the limit of 2 GiB for {}", what);
  for (const Link& link : links_) {
    std::uint8_t* const field =
        reinterpret_cast<flatbuffers::Table*>(start + size - link.table)->GetAddressOf(link.field);
    flatbuffers::WriteScalar(field, static_cast<uoffset_t>(aligned(size) + link.target - (field - start)));
  }

  static constexpr std::array<std::byte, 2 * alignment> zeros{};
  std::vector<uoffset_t> lengths;
  lengths.reserve(behind_.size());
  std::vector<std::span<const std::byte>> parts{std::as_bytes(std::span(start, size))};
  for (const Tensor& tensor : behind_) {
    const std::size_t last = parts.back().size();
    lengths.push_back(flatbuffers::EndianScalar(static_cast<uoffset_t>(tensor.bytes().size())));
    parts.push_back(std::span(zeros).first(aligned(last) - last + alignment - sizeof(uoffset_t)));
    parts.push_back(std::as_bytes(std::span(&lengths.back(), 1)));
    parts.push_back(tensor.bytes());
  }
  // Runtimes that map the file may read a little past the end of a tensor.
  if (!behind_.empty()) parts.emplace_back(zeros);
  write_file(path, parts);
}

}  // namespace passlens
