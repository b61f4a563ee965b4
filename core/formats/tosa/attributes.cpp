#include "core/formats/tosa/attributes.h"

#include <flatbuffers/reflection.h>
#include <schemas/tosa_bfbs_generated.h>

#include "core/formats/tosa/elements.h"

namespace passlens::tosa {
namespace {

using flatbuffers::FlatBufferBuilder;
using flatbuffers::Table;
using flatbuffers::Vector;

const reflection::Schema& schema() { return *reflection::GetSchema(wire::GraphBinarySchema::data()); }

const reflection::Enum& enum_named(const std::string& name) {
  return *schema().enums()->LookupByKey(("passlens.tosa.wire." + name).c_str());
}

const reflection::Enum& enum_of(const reflection::Field& field) {
  return *schema().enums()->Get(field.type()->index());
}

bool is_element(const reflection::Enum& type) { return type.name()->string_view().ends_with("Element"); }

std::uint32_t number_in(const reflection::Enum& type, std::string_view name) {
  for (const reflection::EnumVal* member : *type.values()) {
    if (member->name()->string_view() == name) return static_cast<std::uint32_t>(member->value());
  }
  fail("TOSA has no {}", name);
}

std::string_view name_in(const reflection::Enum& type, Int number) {
  const reflection::EnumVal* member = type.values()->LookupByKey(number);
  return member != nullptr ? member->name()->string_view() : std::string_view();
}

/// None for a tag whose table is empty.
std::vector<const reflection::Field*> fields_for(Int tag, bool is_old) {
  const reflection::EnumVal* member = enum_named(is_old ? "OldAttributes" : "Attributes").values()->LookupByKey(tag);
  if (member == nullptr || tag == 0) return {};
  const auto& fields = *schema().objects()->Get(member->union_type()->index())->fields();
  return {fields.begin(), fields.end()};
}

Attribute read_vector(FlatFile& file, const Table& table, const reflection::Field& field) {
  switch (field.type()->element()) {
    case reflection::Int: return file.numbers(table.GetPointer<const Vector<std::int32_t>*>(field.offset()));
    case reflection::Short: return file.numbers(table.GetPointer<const Vector<std::int16_t>*>(field.offset()));
    default:
      const std::span bytes = bytes_of(table.GetPointer<const Vector<std::uint8_t>*>(field.offset()));
      return file.tensor(DType::u8, {std::ssize(bytes)}, bytes);
  }
}

Attribute read_field(FlatFile& file, const Table& table, const reflection::Field& field) {
  switch (field.type()->base_type()) {
    case reflection::Vector: return read_vector(file, table, field);
    case reflection::String: return file.text(table.GetPointer<const flatbuffers::String*>(field.offset()));
    case reflection::Bool: return table.GetField<std::uint8_t>(field.offset(), 0) != 0;
    case reflection::Int: return table.GetField<std::int32_t>(field.offset(), 0);
    default:
      const Int number = table.GetField<std::uint32_t>(field.offset(), 0);
      const std::string_view name = name_in(enum_of(field), number);
      if (is_element(enum_of(field))) return dtype_of_element(name);
      return name.empty() ? std::to_string(number) : std::string(name);
  }
}

std::int32_t narrow(Int value) {
  require(std::in_range<std::int32_t>(value), "{} does not fit in 32 bits", value);
  return static_cast<std::int32_t>(value);
}

/// Null for a scalar, which goes into the table itself.
flatbuffers::Offset<void> write_apart(FlatBufferBuilder& builder, const reflection::Field& field,
                                      const Attribute& value) {
  if (field.type()->base_type() == reflection::String) return builder.CreateString(value.text()).Union();
  if (field.type()->base_type() != reflection::Vector) return {};
  if (field.type()->element() == reflection::Int) return write_ints(builder, value.ints()).Union();
  const std::span bytes = value.tensor().bytes();
  if (value.tensor().rank() == 0) return write_bytes(builder, bytes).Union();
  return builder.CreateVector(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()).Union();
}

void add_scalar(FlatBufferBuilder& builder, const reflection::Field& field, const Attribute& value) {
  switch (field.type()->base_type()) {
    case reflection::Bool: builder.AddElement<std::uint8_t>(field.offset(), value.flag() ? 1 : 0, 0); break;
    case reflection::Int: builder.AddElement(field.offset(), narrow(value.integer()), 0); break;
    default:
      const std::string_view name = is_element(enum_of(field)) ? element_of(value.dtype()) : value.text();
      builder.AddElement(field.offset(), number_in(enum_of(field), name), 0U);
  }
}

}  // namespace

std::string_view name_in(const std::string& type, Int number) { return name_in(enum_named(type), number); }

std::uint32_t number_in(const std::string& type, std::string_view name) { return number_in(enum_named(type), name); }

Attributes read_attributes(FlatFile& file, const wire::Operator& source, bool is_old) {
  Attributes attributes;
  if (source.attributes() == nullptr) return attributes;
  for (const reflection::Field* field : fields_for(source.tag(), is_old)) {
    Attribute value = read_field(file, *reinterpret_cast<const Table*>(source.attributes()), *field);
    // Writers leave the mode out where there can be no NaN.
    const std::string_view name = field->name()->string_view();
    if (name != "nan_mode" || value != "UNKNOWN") attributes.set(name, std::move(value));
  }
  return attributes;
}

flatbuffers::Offset<wire::AnyTable> write_attributes(FlatBufferBuilder& builder, Int op, const Attributes& attributes) {
  std::vector<std::tuple<const reflection::Field*, const Attribute*, flatbuffers::Offset<void>>> entries;
  for (const reflection::Field* field : fields_for(op, false)) {
    if (const Attribute* value = attributes.find(field->name()->string_view()))
      entries.emplace_back(field, value, write_apart(builder, *field, *value));
  }
  const flatbuffers::uoffset_t start = builder.StartTable();
  for (const auto& [field, value, apart] : entries) {
    if (apart.IsNull()) {
      add_scalar(builder, *field, *value);
    } else {
      builder.AddOffset(field->offset(), apart);
    }
  }
  return builder.EndTable(start);
}

flatbuffers::Offset<Vector<std::uint8_t>> write_bytes(FlatBufferBuilder& builder, std::span<const std::byte> bytes) {
  constexpr std::size_t word = 8;
  const std::size_t size = (bytes.size() + word - 1) / word * word;
  require(builder.GetSize() + size < FLATBUFFERS_MAX_BUFFER_SIZE - (std::size_t{64} << 20U),
          "it is too large for one FlatBuffer, which holds 2 GiB");
  builder.ForceVectorAlignment(size, 1, word);
  std::uint8_t* out = nullptr;
  const auto vector = builder.CreateUninitializedVector(size, &out);
  std::fill(std::copy_n(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), out), out + size, 0);
  return vector;
}

flatbuffers::Offset<Vector<std::int32_t>> write_ints(FlatBufferBuilder& builder, const Ints& values) {
  std::vector<std::int32_t> narrowed(values.size());
  std::ranges::transform(values, narrowed.begin(), narrow);
  return builder.CreateVector(narrowed);
}

}  // namespace passlens::tosa
