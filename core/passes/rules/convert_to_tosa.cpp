// From canon's ops to TOSA's. Inputs, outputs and constants stay as they are.

#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"
#include "core/passes/rules/tosa_builder.h"

namespace passlens::passes {

Pass convert_to_tosa() {
  using namespace build;
  Pass pass{"ConvertToTosaPass",
            {lowering("Convert", "canon.If", "tosa.COND_IF", {}, Here::current()),
             lowering("Convert", "canon.While", "tosa.WHILE_LOOP", {}, Here::current())},
            Pass::Switch::each_rule};
  for (const auto group : {layer_lowerings, arithmetic_lowerings, movement_lowerings, resize_lowerings,
                           quantized_lowerings, quantized_moves})
    std::ranges::move(group(), std::back_inserter(pass.rules));
  return pass;
}

}  // namespace passlens::passes
