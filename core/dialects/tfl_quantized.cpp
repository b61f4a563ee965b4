#include "core/dialects/tfl_quantized.h"

namespace passlens::tfl {

void add_quantized_meaning(Op& op) {
  op.meaning = [plain = std::move(op.meaning)](const Call& c) {
    for (std::size_t slot = 0; slot < c.operands.size(); ++slot)
      require(c.quantization(slot) == nullptr, "it is not implemented for quantised {}",
              c[slot] ? c[slot].dtype() : DType::unknown);
    return plain(c);
  };
}

}  // namespace passlens::tfl
