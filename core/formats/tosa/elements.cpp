#include "core/formats/tosa/elements.h"

#include <array>

namespace passlens::tosa {
namespace {

using enum DType;

constexpr auto elements = std::to_array<std::pair<std::string_view, DType>>({
    {"BOOL", boolean},
    {"INT8", i8},
    {"INT16", i16},
    {"INT32", i32},
    {"INT48", i64},
    {"FP32", f32},
    {"FP16", f16},
    {"BF16", bf16},
    {"INT4", i8},
    {"SHAPE", i64},
    {"UINT8", u8},
    {"UINT16", u16},
});

constexpr Int nibble = 4;

/// How many nibbles a number has, for the types that are stored more tightly than they are held.
Int packed_nibbles(std::string_view element) { return element == "INT4" ? 1 : element == "INT48" ? 12 : 0; }

Int sign_extended(Int bits, Int width) { return (bits << (64 - width)) >> (64 - width); }

}  // namespace

DType dtype_of_element(std::string_view element) {
  const auto* found = std::ranges::find(elements, element, &std::pair<std::string_view, DType>::first);
  return found != elements.end() ? found->second : unknown;
}

std::string_view element_of(DType dtype) {
  const DType signless = dtype == u8 ? i8 : dtype == u16 ? i16 : dtype;
  const auto* found = std::ranges::find(elements, signless, &std::pair<std::string_view, DType>::second);
  require(found != elements.end(), "TOSA has no {}", dtype);
  return found->first;
}

Tensor unpack(std::string_view element, const Ints& dims, std::span<const std::byte> bytes,
              std::shared_ptr<const void> owner) {
  const DType dtype = dtype_of_element(element);
  const Int count = element_count(dims);
  const Int nibbles = packed_nibbles(element);
  const Int size = nibbles > 0 ? ((count * nibbles) + 1) / 2 : count * static_cast<Int>(size_of(dtype));
  require(count >= 0 && size <= std::ssize(bytes) && std::ssize(bytes) <= size + 8,
          "{} numbers of {} take {} bytes, but there are {}", shape_text(dims), element, size, bytes.size());
  bytes = bytes.first(size);
  const auto is_flag = [](std::byte byte) { return byte <= std::byte{1}; };
  require(dtype != boolean || std::ranges::all_of(bytes, is_flag), "an element is neither true nor false");
  if (nibbles == 0) return Tensor::view(dtype, dims, bytes, std::move(owner));

  return dispatch<std::int8_t, Int>(dtype, [&]<class T>(T) {
    return Tensor::build<T>(dims, [&](std::span<T> out) {
      for (Int i = 0; i < count; ++i) {
        Int bits = 0;
        for (Int n = ((i + 1) * nibbles) - 1; n >= i * nibbles; --n)
          bits = (bits << nibble) | ((std::to_integer<Int>(bytes[n / 2]) >> (n % 2 * nibble)) & 0xF);
        out[i] = static_cast<T>(sign_extended(bits, nibbles * nibble));
      }
    });
  });
}

Tensor pack(std::string_view element, const Tensor& tensor) {
  const Int nibbles = packed_nibbles(element);
  if (nibbles == 0) return tensor;
  return Tensor::build<std::uint8_t>({((tensor.size() * nibbles) + 1) / 2}, [&](std::span<std::uint8_t> out) {
    std::ranges::fill(out, 0);
    Int n = 0;
    for (Int bits : tensor.ints()) {
      require(bits == sign_extended(bits, nibbles * nibble), "{} does not fit in {}", bits, element);
      for (const Int end = n + nibbles; n < end; ++n, bits >>= nibble)
        out[n / 2] |= static_cast<std::uint8_t>((bits & 0xF) << (n % 2 * nibble));
    }
  });
}

}  // namespace passlens::tosa
