#include "core/formats/tflite/options.h"

#include <flatbuffers/reflection.h>
#include <schemas/tflite_bfbs_generated.h>

#include <map>
#include <sstream>

#include "core/dialects/tfl.h"
#include "core/formats/flat_file.h"
#include "core/ir/text.h"

namespace passlens::tflite {
namespace {

using flatbuffers::FlatBufferBuilder;
using flatbuffers::Table;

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

const reflection::EnumVal* enum_member(const reflection::Enum& type, Int number) {
  for (const reflection::EnumVal* value : *type.values()) {
    if (value->value() == number) return value;
  }
  return nullptr;
}

const reflection::Enum& options_union(bool is_second) {
  return enum_named(is_second ? "BuiltinOptions2" : "BuiltinOptions");
}

const reflection::Object& table_of(const reflection::EnumVal& member) {
  return *schema().objects()->Get(member.union_type()->index());
}

/// Where an op's options go.
struct Slot {
  bool is_in_second_union = false;
  const reflection::EnumVal* member = nullptr;
};

Slot slot_of(const Op& op) {
  static const auto by_op = [] {
    std::map<std::string, Slot, std::less<>> slots;
    for (const bool is_second : {false, true}) {
      for (const reflection::EnumVal* member : *options_union(is_second).values()) {
        if (member->value() == 0 || table_of(*member).fields()->size() == 0) continue;
        std::istringstream names(table_of(*member).attributes()->LookupByKey("ops")->value()->str());
        for (std::string name; names >> name;) slots.emplace("tfl." + name, Slot{is_second, member});
      }
    }
    return slots;
  }();
  const auto found = by_op.find(op.name);
  return found == by_op.end() ? Slot() : found->second;
}

/// An enumerator that the schema lacks stays a number, which no row accepts.
Attribute from_integer(const reflection::Field& field, Int number) {
  if (field.type()->base_type() == reflection::Bool) return number != 0;
  if (field.type()->index() < 0) return number;
  const reflection::EnumVal* member = enum_member(*schema().enums()->Get(field.type()->index()), number);
  return member != nullptr ? Attribute(member->name()->str()) : Attribute(number);
}

template <class T>
Attribute vector_at(const Table& table, const reflection::Field& field, DType as_tensor = DType::unknown) {
  const auto* items = table.GetPointer<const flatbuffers::Vector<T>*>(field.offset());
  if (as_tensor == DType::unknown) return copy_of(items);
  return passlens::Tensor::of(as_tensor, {Int{items->size()}}, copy_of<double>(items));
}

Attribute read_vector(const Table& table, const reflection::Field& field) {
  switch (field.type()->element()) {
    case reflection::Bool: return vector_at<std::uint8_t>(table, field);
    case reflection::UByte: return vector_at<std::uint8_t>(table, field, DType::u8);
    case reflection::Float: return vector_at<float>(table, field, DType::f32);
    case reflection::UInt: return vector_at<std::uint32_t>(table, field);
    case reflection::Long: return vector_at<std::int64_t>(table, field);
    default: return vector_at<std::int32_t>(table, field);
  }
}

/// `GetAnyFieldI` would do, but Debian's static FlatBuffers cannot be linked into a shared library.
Int integer_at(const Table& table, const reflection::Field& field) {
  switch (field.type()->base_type()) {
    case reflection::Int: return table.GetField<std::int32_t>(field.offset(), 0);
    case reflection::UInt: return table.GetField<std::uint32_t>(field.offset(), 0);
    case reflection::Long: return table.GetField<std::int64_t>(field.offset(), 0);
    default: return Int{table.GetField<std::int8_t>(field.offset(), 0)};
  }
}

/// Nothing for a vector or a string that is absent.
std::optional<Attribute> read_field(const Table* table, const reflection::Field& field) {
  const bool is_present = table != nullptr && table->CheckField(field.offset());
  switch (field.type()->base_type()) {
    case reflection::Vector: return is_present ? std::optional(read_vector(*table, field)) : std::nullopt;
    case reflection::String:
      if (!is_present) return std::nullopt;
      return Attribute(table->GetPointer<const flatbuffers::String*>(field.offset())->str());
    case reflection::Float: return Attribute(is_present ? double{table->GetField<float>(field.offset(), 0)} : 0.0);
    default: return from_integer(field, is_present ? integer_at(*table, field) : field.default_integer());
  }
}

/// Null if the operator has no options, or only a table that holds nothing.
const Table* options_table(const Operator& source, const Slot& slot) {
  const Table* found = nullptr;
  for (const bool is_second : {false, true}) {
    const Int tag =
        is_second ? static_cast<Int>(source.builtin_options_2_type()) : static_cast<Int>(source.builtin_options_type());
    const void* table = is_second ? source.builtin_options_2() : source.builtin_options();
    if (tag == 0 || table == nullptr) continue;
    // The verifier has passed over a table whose tag it does not know.
    const reflection::EnumVal* member = enum_member(options_union(is_second), tag);
    if (member == nullptr) fail("options of the unknown kind {}", tag);
    require(!has_field_from(table, table_of(*member).fields()->size()), "an option that is newer than passlens");
    if (member == slot.member) {
      found = static_cast<const Table*>(table);
    } else {
      require(!has_field_from(table, 0), "{}, which belong to another op", member->name()->string_view());
    }
  }
  return found;
}

template <class T>
T narrow(Int value) {
  require(std::in_range<T>(value), "{} does not fit in TFLite's {} bits", value, 8 * sizeof(T));
  return static_cast<T>(value);
}

template <class T>
flatbuffers::Offset<flatbuffers::Vector<T>> write_narrowed(FlatBufferBuilder& builder, const Ints& values) {
  std::vector<T> narrowed(values.size());
  std::ranges::transform(values, narrowed.begin(), narrow<T>);
  return builder.CreateVector(narrowed);
}

template <class T>
flatbuffers::Offset<void> write_elements(FlatBufferBuilder& builder, const passlens::Tensor& tensor) {
  return builder.CreateVector(tensor.values<T>().data(), tensor.values<T>().size()).Union();
}

flatbuffers::Offset<void> write_vector(FlatBufferBuilder& builder, const reflection::Field& field,
                                       const Attribute& value) {
  switch (field.type()->element()) {
    case reflection::Bool: return write_narrowed<std::uint8_t>(builder, value.ints()).Union();
    case reflection::UByte: return write_elements<std::uint8_t>(builder, value.tensor());
    case reflection::Float: return write_elements<float>(builder, value.tensor());
    case reflection::UInt: return write_narrowed<std::uint32_t>(builder, value.ints()).Union();
    case reflection::Long: return builder.CreateVector(value.ints()).Union();
    default: return write_ints(builder, value.ints()).Union();
  }
}

template <class T>
void add_integer(FlatBufferBuilder& builder, const reflection::Field& field, Int number) {
  builder.AddElement<T>(field.offset(), narrow<T>(number), static_cast<T>(field.default_integer()));
}

void add_scalar(FlatBufferBuilder& builder, const reflection::Field& field, const Attribute& value) {
  const auto number = [&] {
    const bool is_named = field.type()->index() >= 0 && std::holds_alternative<std::string>(value.variant());
    return is_named ? enum_value(*schema().enums()->Get(field.type()->index()), value.text()) : value.integer();
  };
  switch (field.type()->base_type()) {
    case reflection::Bool: add_integer<std::uint8_t>(builder, field, value.flag() ? 1 : 0); break;
    case reflection::Int: add_integer<std::int32_t>(builder, field, number()); break;
    case reflection::UInt: add_integer<std::uint32_t>(builder, field, value.integer()); break;
    case reflection::Long: add_integer<std::int64_t>(builder, field, value.integer()); break;
    case reflection::Float: builder.AddElement(field.offset(), static_cast<float>(value.real())); break;
    default: add_integer<std::int8_t>(builder, field, number());
  }
}

bool is_outside_options(std::string_view name) {
  return name == tfl::op_version || name == tfl::result_names || name == custom_options || name == mutated_inputs ||
         name == intermediate_count;
}

}  // namespace

BuiltinOperator builtin_code(const Op& op) {
  if (op.dialect() == custom_dialect) return BuiltinOperator::CUSTOM;
  return static_cast<BuiltinOperator>(enum_value(enum_named("BuiltinOperator"), op.short_name()));
}

std::string_view builtin_name(Int code) {
  static const reflection::Enum& codes = enum_named("BuiltinOperator");
  const reflection::EnumVal* member = enum_member(codes, code);
  return member != nullptr ? member->name()->string_view() : std::string_view();
}

TensorType tensor_type(DType dtype) {
  static const reflection::Enum& types = enum_named("TensorType");
  return static_cast<TensorType>(enum_value(types, tfl::type_name(dtype)));
}

std::string type_name(TensorType type) {
  const std::string name = EnumNameTensorType(type);
  return name.empty() ? std::to_string(static_cast<int>(type)) : name;
}

DType dtype_of_tensor(TensorType type) {
  const std::string name = lower_case(type_name(type));
  return parse_dtype(name).value_or(DType::unknown);
}

bool has_field_from(const void* table, std::size_t first) {
  const Table& fields = *static_cast<const Table*>(table);
  constexpr std::size_t entry = sizeof(flatbuffers::voffset_t);
  const std::size_t end = flatbuffers::ReadScalar<flatbuffers::voffset_t>(fields.GetVTable());
  for (std::size_t offset = (first + 2) * entry; offset + entry <= end; offset += entry) {
    if (fields.CheckField(static_cast<flatbuffers::voffset_t>(offset))) return true;
  }
  return false;
}

Attributes read_options(const Operator& source, const Op& op) {
  const Slot slot = slot_of(op);
  const Table* table = options_table(source, slot);
  Attributes attributes;
  if (slot.member == nullptr) return attributes;
  for (const reflection::Field* field : *table_of(*slot.member).fields()) {
    if (field->deprecated()) continue;
    const std::string_view name = field->name()->string_view();
    std::optional<Attribute> value = read_field(table, *field);
    // Without a table the runtime takes zeros, and not the schema's defaults.
    if (table == nullptr && name == "pot_scale_int16") value = Attribute(false);
    const bool is_expected = op.category == Category::opaque || op.attribute(name) != nullptr;
    if (value && (is_expected || value != read_field(nullptr, *field))) attributes.set(name, std::move(*value));
  }
  return attributes;
}

OptionsTable write_options(FlatBufferBuilder& builder, const Op& op, const Attributes& attributes) {
  const Slot slot = slot_of(op);
  struct Entry {
    const reflection::Field* field;
    const Attribute* value;
    flatbuffers::Offset<void> contents = {};
  };
  std::vector<Entry> entries;
  for (const auto& [name, value] : attributes) {
    if (is_outside_options(name)) continue;
    const reflection::Field* field =
        slot.member != nullptr ? table_of(*slot.member).fields()->LookupByKey(std::string(name).c_str()) : nullptr;
    if (field == nullptr) fail("TFLite has no place for its attribute '{}'", name);
    // A vector or a string must be finished before its table starts.
    Entry& entry = entries.emplace_back(Entry{field, &value});
    if (field->type()->base_type() == reflection::Vector) entry.contents = write_vector(builder, *field, value);
    if (field->type()->base_type() == reflection::String) entry.contents = builder.CreateString(value.text()).Union();
  }
  if (entries.empty()) return {};
  const flatbuffers::uoffset_t start = builder.StartTable();
  for (const Entry& entry : entries) {
    if (entry.contents.IsNull()) {
      add_scalar(builder, *entry.field, *entry.value);
    } else {
      builder.AddOffset(entry.field->offset(), entry.contents);
    }
  }
  return {slot.is_in_second_union, static_cast<std::uint8_t>(slot.member->value()), builder.EndTable(start)};
}

flatbuffers::Offset<flatbuffers::Vector<std::int32_t>> write_ints(FlatBufferBuilder& builder, const Ints& values) {
  return write_narrowed<std::int32_t>(builder, values);
}

}  // namespace passlens::tflite
