#include "core/formats/flat_file.h"

namespace passlens {

// Read and not mapped, so that nothing that happens to the file later can reach the model.
FlatFile::FlatFile(const Path& path)
    : size_(size_to_read(path)),
      contents_(static_cast<char*>(::operator new(size_)), [](char* block) { ::operator delete(block); }),
      allowance_(size_) {
  read_file(path, {contents_.get(), size_});
}

flatbuffers::Verifier FlatFile::verifier() const {
  constexpr int deepest = 16;
  // Weights may follow the FlatBuffer, beyond the size that one can have.
  const auto size =
      static_cast<flatbuffers::uoffset_t>(std::min<std::size_t>(contents().size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1));
  return flatbuffers::Verifier(reinterpret_cast<const std::uint8_t*>(contents().data()), size, deepest, size);
}

std::string FlatFile::text(std::string_view text) {
  allowance_.spend(text.size());
  return std::string(text);
}

Bytes FlatFile::data(const flatbuffers::Vector<std::uint8_t>* inside, std::uint64_t offset, std::uint64_t size) const {
  if (offset <= 1) return bytes_of(inside);
  const Bytes all = std::as_bytes(std::span(contents()));
  require(offset <= all.size() && size <= all.size() - offset, "it is cut off: data lies beyond the end of the file");
  return all.subspan(offset, size);
}

Tensor FlatFile::tensor(DType dtype, Ints dims, Bytes bytes) {
  const Tensor tensor = Tensor::view(dtype, std::move(dims), bytes, contents_);
  if (dtype == DType::boolean || tensor.bytes().data() != bytes.data()) allowance_.spend(bytes.size());
  const auto is_flag = [](std::byte byte) { return byte <= std::byte{1}; };
  require(dtype != DType::boolean || std::ranges::all_of(bytes, is_flag), "an element is neither true nor false");
  return tensor;
}

}  // namespace passlens
