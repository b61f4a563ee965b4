#pragma once

#include <schemas/tflite_generated.h>

#include "core/dialects/tfl.h"

// Reflection over the schema, which spares every op its own code for options.
namespace passlens::tflite {

/// The dialect of custom ops, whose short names are their codes.
inline constexpr std::string_view custom_dialect = "custom";
/// The opaque op of a tensor that is neither computed, nor an input, nor a plain constant: a shared variable, say.
inline constexpr std::string_view loose_tensor = "tfl.tensor";

/// Attributes for what an operator has outside its table of options.
inline constexpr std::string_view custom_options = "custom_options";
using tfl::intermediate_count;
using tfl::mutated_inputs;

BuiltinOperator builtin_code(const Op& op);
/// Empty for a code that the schema lacks.
std::string_view builtin_name(Int code);

TensorType tensor_type(DType dtype);
/// Unknown for a type that passlens lacks.
DType dtype_of_tensor(TensorType type);
std::string type_name(TensorType type);

/// Whether the table has a field numbered `first` or higher.
bool has_field_from(const void* table, std::size_t first);

/// Every option that the op's row has, and the others unless they have their defaults. An opaque op gets them all.
/// Throws if the file has options that the schema does not describe.
Attributes read_options(const Operator& source, const Op& op);

struct OptionsTable {
  bool is_in_second_union = false;
  std::uint8_t tag = 0;
  flatbuffers::Offset<void> table = {};
};

OptionsTable write_options(flatbuffers::FlatBufferBuilder& builder, const Op& op, const Attributes& attributes);

flatbuffers::Offset<flatbuffers::Vector<std::int32_t>> write_ints(flatbuffers::FlatBufferBuilder& builder,
                                                                  const Ints& values);

}  // namespace passlens::tflite
