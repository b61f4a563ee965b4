#include "core/dialects/tfl_limits.h"

#include <map>
#include <sstream>

namespace passlens::tfl {
namespace {

/// Found by running each op on each type and rank. Arithmetic takes 8 and 16 bits to mean quantised values, even
/// where it happens to get plain ones right, so they are left out there.
std::vector<std::pair<std::string, Limits>> measured_limits() {
  using enum DType;
  return {
      {"ADD SUB MUL", {{f32, i32, i64}}},
      {"DIV", {{f32, i32}, 6, 5}},
      {"FLOOR_DIV POW SQUARED_DIFFERENCE", {{f32, i32}, 6, 4}},
      {"FLOOR_MOD LESS LESS_EQUAL GREATER GREATER_EQUAL", {{f32, i32, i64}, 6, 4}},
      {"EQUAL NOT_EQUAL", {{f32, i32, i64, boolean}, 6, 4}},
      {"MAXIMUM MINIMUM", {{f32, i32, i64, i16, i8, u8}, 6, 5}},
      {"LOGICAL_AND LOGICAL_OR", {{boolean}, 6, 4}},
      {"LOGICAL_NOT REDUCE_ANY REDUCE_ALL", {{boolean}}},
      {"SELECT SELECT_V2", {{f32, i32, i64, i16, i8, u8, u32, boolean}, 6, 5}},
      {"ABS ADD_N", {{f32, i32}}},
      {"SIGN", {{f32, f64, i32}}},
      {"NEG SUM MEAN REDUCE_PROD RANGE", {{f32, i32, i64}}},
      {"ARG_MAX ARG_MIN", {{f32, i32, i8, u8, boolean}}},
      {"BATCH_MATMUL", {{f32}, 5}},
      {"CAST", {{f32, f64, f16, i32, i64, i16, i8, u8, u16, u32, boolean}}},
      {"RESHAPE SQUEEZE EXPAND_DIMS SHAPE BROADCAST_TO",
       {{f32, f64, f16, i32, i64, i16, i8, u8, u16, u32, u64, boolean}}},
      {"FILL", {{f32, f16, i32, i64, i16, i8, boolean}}},
      {"TRANSPOSE REVERSE_V2 GATHER", {{f32, i32, i64, i16, i8, u8, boolean}}},
      {"TILE ONE_HOT", {{f32, i32, i64, i8, u8, boolean}}},
      {"SLICE STRIDED_SLICE", {{f32, i32, i64, i16, i8, u8, u32, boolean}, 5}},
      {"SPLIT SPLIT_V MIRROR_PAD REDUCE_MAX REDUCE_MIN", {{f32, i32, i64, i16, i8, u8}}},
      {"PACK", {{f32, i32, i64, i16, i8, u8, u32}}},
      {"UNPACK", {{f32, i32, i16, i8, u8, boolean}}},
      {"CONCATENATION", {{f32, i32, i64, i16, i8, u8, u32, boolean}}},
      {"PAD PADV2", {{f32, i32, i64, i16, i8, u8}, 5}},
      {"SPACE_TO_BATCH_ND BATCH_TO_SPACE_ND SPACE_TO_DEPTH DEPTH_TO_SPACE", {{f32, i32, i64, i8, u8}, 4}},
      {"DEQUANTIZE", {{f16}}},
      {"RANK", {{f32, f64, f16, i32, i64, i16, i8, u8, u16, u32, u64, boolean}}},
      {"BROADCAST_ARGS", {{i32, i64}}},
      {"ZEROS_LIKE CUMSUM", {{f32, i32, i64}}},
      {"SEGMENT_SUM", {{f32, i32}}},
      {"EMBEDDING_LOOKUP GATHER_ND", {{f32, i32, i64, i16, i8, u8, boolean}}},
      {"SCATTER_ND", {{f32, i32, i64, i8, u8, boolean}}},
      {"SPARSE_TO_DENSE", {{f32, i32, i64, i8, u8}, 4}},
      {"DYNAMIC_UPDATE_SLICE", {{f32, f16, i32, i64, i8, boolean}}},
      {"REVERSE_SEQUENCE", {{f32, i32, i64, i16, u8}}},
      {"WHERE", {{f32, i32, i64, i8, u8, u32, boolean}}},
      {"TOPK_V2", {{f32, i32, i64, i16, i8, u8}}},
      {"RESIZE_NEAREST_NEIGHBOR", {{f32, i16, i8, u8}}},
  };
}

}  // namespace

const Limits& limits_of(const Op& op) {
  static const Limits floats_only{{DType::f32}};
  static const auto by_op = [] {
    std::map<std::string, Limits, std::less<>> index;
    for (const auto& [ops, limits] : measured_limits()) {
      std::istringstream names(ops);
      for (std::string name; names >> name;) index.emplace(name, limits);
    }
    return index;
  }();
  const auto found = by_op.find(op.short_name());
  return found == by_op.end() ? floats_only : found->second;
}

std::size_t data_slot(const Op& op) { return op.short_name() == "SELECT_V2" ? 1 : op.dtype_operand; }

}  // namespace passlens::tfl
