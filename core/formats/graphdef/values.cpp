#include "core/formats/graphdef/parse.h"
#include "core/ir/limits.h"

namespace passlens::graphdef {
namespace {

constexpr auto data_types = std::to_array<std::pair<DataType, DType>>({
    {DT_FLOAT, DType::f32},
    {DT_DOUBLE, DType::f64},
    {DT_HALF, DType::f16},
    {DT_BFLOAT16, DType::bf16},
    {DT_INT8, DType::i8},
    {DT_INT16, DType::i16},
    {DT_INT32, DType::i32},
    {DT_INT64, DType::i64},
    {DT_UINT8, DType::u8},
    {DT_UINT16, DType::u16},
    {DT_UINT32, DType::u32},
    {DT_UINT64, DType::u64},
    {DT_BOOL, DType::boolean},
});

/// A list that is too short repeats its last entry, and an empty one stands for zeros.
template <class Stored>
Tensor from_list(DType dtype, const Ints& dims, const google::protobuf::RepeatedField<Stored>& list) {
  require(list.size() <= element_count(dims) || list.size() == 1, "it lists {} values for the shape {}", list.size(),
          shape_text(dims));
  return dispatch_any(dtype, [&]<class T>(T) {
    const auto element = [](Stored stored) {
      if constexpr (std::is_class_v<T>) {
        return std::bit_cast<T>(convert<std::uint16_t>(stored));
      } else {
        return convert<T>(stored);
      }
    };
    return Tensor::build<T>(dims, [&](std::span<T> out) {
      const auto rest = std::ranges::transform(list, out.begin(), element).out;
      std::fill(rest, out.end(), list.empty() ? T{} : *(rest - 1));
    });
  });
}

}  // namespace

DType to_dtype(DataType type) {
  const auto row = std::ranges::find(data_types, type, [](const auto& pair) { return pair.first; });
  return row == data_types.end() ? DType::unknown : row->second;
}

DataType to_data_type(DType dtype) {
  const auto row = std::ranges::find(data_types, dtype, [](const auto& pair) { return pair.second; });
  return row == data_types.end() ? DT_INVALID : row->first;
}

std::optional<Ints> to_shape(const Shape& shape) {
  if (shape.unknown_rank()) return std::nullopt;
  Ints dims;
  for (const Shape::Dim& dim : shape.dim()) dims.push_back(std::max<Int>(dim.size(), unknown_dim));
  verify_shape(dims);
  return dims;
}

Tensor take_tensor(TensorData& data) {
  const DType dtype = to_dtype(data.dtype());
  const Ints dims = to_shape(data.tensor_shape()).value_or(Ints{unknown_dim});
  require(element_count(dims) != unknown_dim, "its tensor has no definite shape");
  if (!data.tensor_content().empty()) {
    const auto bytes = std::make_shared<std::string>(std::move(*data.mutable_tensor_content()));
    if (dtype == DType::boolean) std::ranges::transform(*bytes, bytes->begin(), [](char c) { return c != 0; });
    return Tensor::view(dtype, dims, std::as_bytes(std::span(*bytes)), bytes);
  }
  switch (dtype) {
    case DType::f32: return from_list(dtype, dims, data.float_val());
    case DType::f64: return from_list(dtype, dims, data.double_val());
    case DType::i64: return from_list(dtype, dims, data.int64_val());
    case DType::u32: return from_list(dtype, dims, data.uint32_val());
    case DType::u64: return from_list(dtype, dims, data.uint64_val());
    case DType::boolean: return from_list(dtype, dims, data.bool_val());
    case DType::f16:
    case DType::bf16: return from_list(dtype, dims, data.half_val());
    default: return from_list(dtype, dims, data.int_val());
  }
}

Attribute to_attribute(const Attr& attr) {
  constexpr std::size_t longest_text = 200;
  switch (attr.value_case()) {
    case Attr::kS: return attr.s();
    case Attr::kI: return Int{attr.i()};
    case Attr::kF: return attr.f();
    case Attr::kB: return attr.b();
    case Attr::kFunc: return attr.func().name();
    case Attr::kType:
      return to_dtype(attr.type()) != DType::unknown ? Attribute(to_dtype(attr.type())) : DataType_Name(attr.type());
    default: break;
  }
  const Attr::List& list = attr.list();
  if (attr.has_list() && (list.i_size() > 0 || list.ByteSizeLong() == 0)) return Ints(list.i().begin(), list.i().end());
  return attr.ShortDebugString().substr(0, longest_text);
}

}  // namespace passlens::graphdef
