#include "core/formats/tflite/options.h"

#include <flatbuffers/reflection.h>
#include <schemas/tflite_bfbs_generated.h>

#include <map>
#include <sstream>

#include "core/dialects/tfl.h"

namespace passlens::tflite {
namespace {

const reflection::Schema& schema() { return *reflection::GetSchema(ModelBinarySchema::data()); }

const reflection::Enum& enum_named(const std::string& name) {
  return *schema().enums()->LookupByKey(("passlens.tflite." + name).c_str());
}

Int enum_value(const reflection::Enum& type, std::string_view name) {
  for (const reflection::EnumVal* value : *type.values()) {
    if (value->name()->string_view() == name) return value->value();
  }
  fail("TFLite has no {}", name);
}

/// The member of the options union that lists the op.
const reflection::EnumVal* options_of(const Op& op) {
  static const auto by_op = [] {
    std::map<std::string, const reflection::EnumVal*, std::less<>> members;
    for (const reflection::EnumVal* member : *enum_named("BuiltinOptions").values()) {
      if (member->value() == 0) continue;
      const reflection::Object& table = *schema().objects()->Get(member->union_type()->index());
      std::istringstream names(table.attributes()->LookupByKey("ops")->value()->str());
      for (std::string name; names >> name;) members.emplace(name, member);
    }
    return members;
  }();
  const auto found = by_op.find(op.short_name());
  return found == by_op.end() ? nullptr : found->second;
}

std::int32_t narrow(Int value) {
  require(std::in_range<std::int32_t>(value), "{} does not fit in TFLite's 32 bits", value);
  return static_cast<std::int32_t>(value);
}

void add_scalar(flatbuffers::FlatBufferBuilder& builder, const reflection::Field& field, const Attribute& value) {
  const auto fallback = static_cast<std::int32_t>(field.default_integer());
  switch (field.type()->base_type()) {
    case reflection::Bool: builder.AddElement<std::uint8_t>(field.offset(), value.flag() ? 1 : 0, fallback); break;
    case reflection::Int: builder.AddElement(field.offset(), narrow(value.integer()), fallback); break;
    case reflection::Float: builder.AddElement(field.offset(), static_cast<float>(value.real())); break;
    default: {
      const Int number = enum_value(*schema().enums()->Get(field.type()->index()), value.text());
      builder.AddElement(field.offset(), static_cast<std::int8_t>(number), static_cast<std::int8_t>(fallback));
    }
  }
}

}  // namespace

BuiltinOperator builtin_code(const Op& op) {
  return static_cast<BuiltinOperator>(enum_value(enum_named("BuiltinOperator"), op.short_name()));
}

TensorType tensor_type(DType dtype) {
  static const reflection::Enum& types = enum_named("TensorType");
  return static_cast<TensorType>(enum_value(types, tfl::type_name(dtype)));
}

OptionsTable write_options(flatbuffers::FlatBufferBuilder& builder, const Op& op, const Attributes& attributes) {
  const reflection::EnumVal* member = options_of(op);
  require(member != nullptr || attributes.empty(), "TFLite has no place for its attributes");
  if (member == nullptr) return {};
  const reflection::Object& table = *schema().objects()->Get(member->union_type()->index());
  const auto field_for = [&](std::string_view name) -> const reflection::Field& {
    const reflection::Field* field = table.fields()->LookupByKey(std::string(name).c_str());
    require(field != nullptr, "TFLite has no place for its attribute '{}'", name);
    return *field;
  };
  // A vector must be finished before its table starts.
  std::map<std::string_view, flatbuffers::Offset<void>> vectors;
  for (const auto& [name, value] : attributes) {
    if (field_for(name).type()->base_type() == reflection::Vector)
      vectors[name] = write_ints(builder, value.ints()).Union();
  }
  const flatbuffers::uoffset_t start = builder.StartTable();
  for (const auto& [name, value] : attributes) {
    if (vectors.contains(name)) {
      builder.AddOffset(field_for(name).offset(), vectors[name]);
    } else {
      add_scalar(builder, field_for(name), value);
    }
  }
  return {static_cast<BuiltinOptions>(member->value()), builder.EndTable(start)};
}

flatbuffers::Offset<flatbuffers::Vector<std::int32_t>> write_ints(flatbuffers::FlatBufferBuilder& builder,
                                                                  const Ints& values) {
  std::vector<std::int32_t> narrowed(values.size());
  std::ranges::transform(values, narrowed.begin(), narrow);
  return builder.CreateVector(narrowed);
}

}  // namespace passlens::tflite
