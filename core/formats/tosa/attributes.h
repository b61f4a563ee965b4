#pragma once

#include <schemas/tosa_generated.h>

#include "core/formats/flat_file.h"

// The tables of attributes, read and written through the schema's reflection. An element type is a DType, any other
// enumerator is its name, and bytes are a tensor of uint8.
namespace passlens::tosa {

/// The name that `number` has in an enum of the schema, such as "Op". Empty if it has none.
std::string_view name_in(const std::string& type, Int number);
std::uint32_t number_in(const std::string& type, std::string_view name);

/// The table must have been verified.
Attributes read_attributes(FlatFile& file, const wire::Operator& source, bool is_old);
/// The table of version 1.0 for the op of that number. It takes from `attributes` what it has a field for.
flatbuffers::Offset<wire::AnyTable> write_attributes(flatbuffers::FlatBufferBuilder& builder, Int op,
                                                     const Attributes& attributes);
/// Every vector of bytes starts at a multiple of 8, and is padded to one.
flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>> write_bytes(flatbuffers::FlatBufferBuilder& builder,
                                                                   std::span<const std::byte> bytes);
flatbuffers::Offset<flatbuffers::Vector<std::int32_t>> write_ints(flatbuffers::FlatBufferBuilder& builder,
                                                                  const Ints& values);

}  // namespace passlens::tosa
