#include <core/scripting/plugin.h>

using namespace passlens;

namespace {

// Tanh(x)  →  2 × Logistic(2x) − 1, for a device that has no Tanh
Outcome tanh_by_logistic(Node tanh) {
  if (tanh.type().dtype != DType::f32) return decline("it does not compute in float32");
  const Node doubled = create(tfl::mul, {tanh.input(0), Tensor::scalar(2)});
  const Node logistic = create(OpName{"tfl.LOGISTIC"}, {doubled});
  const Node stretched = create(tfl::mul, {logistic, Tensor::scalar(2)});
  replace(tanh).with(create(tfl::sub, {stretched, Tensor::scalar(1)}));
  return applied();
}

}  // namespace

PASSLENS_PLUGIN(plugin) {
  // Near zero the subtraction cancels, so small results lose digits. The rule says so, and is checked to that budget.
  plugin.rules.push_back({"TanhByLogistic", tfl::tanh, tanh_by_logistic, "The input is float32.", 1e-3});
}
