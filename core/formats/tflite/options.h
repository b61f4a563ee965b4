#pragma once

#include <schemas/tflite_generated.h>

#include "core/ir/op.h"

// Reflection over the schema, which spares every op its own code for options.
namespace passlens::tflite {

BuiltinOperator builtin_code(const Op& op);
TensorType tensor_type(DType dtype);

struct OptionsTable {
  BuiltinOptions type = BuiltinOptions::NONE;
  flatbuffers::Offset<void> table;
};

OptionsTable write_options(flatbuffers::FlatBufferBuilder& builder, const Op& op, const Attributes& attributes);

flatbuffers::Offset<flatbuffers::Vector<std::int32_t>> write_ints(flatbuffers::FlatBufferBuilder& builder,
                                                                  const Ints& values);

}  // namespace passlens::tflite
