// Ops that keep a state. A model runs once here, so each state is what it is at the start.

#include "core/dialects/common_rows.h"
#include "core/dialects/tfl.h"
#include "core/dialects/tfl_quantized.h"
#include "core/dialects/tfl_rows.h"
#include "core/ir/verifier.h"
#include "core/kernels/joining.h"
#include "core/kernels/matmul.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"

namespace passlens::tfl {
namespace {

namespace k = kernels;
using enum DType;

/// The runtime clears a variable's bytes, to the zero point only if they are int8.
Term starting_state(const Call& c) {
  const Type type = c.declared();
  if (!type.is_static()) return Term(type);
  const bool has_zero_point = type.dtype == i8 && type.quantization && !type.quantization->zero_points.empty();
  const auto zero = static_cast<double>(has_zero_point ? type.quantization->zero_points[0] : 0);
  return k::broadcast_to(Tensor::scalar(zero, type.dtype), type.dims());
}

/// Takes one step if the op has no axis of time.
Term run_through_time(const Call& c, const Recurrence& step) {
  const Attribute* is_time_major = c.attributes.find("time_major");
  require(c[0].rank() == (is_time_major != nullptr ? 3 : 2), "its input cannot be {}", c[0].type());
  if (is_time_major == nullptr) return step(c[0]);
  const Int axis = is_time_major->flag() ? 0 : 1;
  if (!c[0].is_known() || c[0].dim(axis) == 0) {
    const Term one = step(Term(Type{c[0].dtype(), Ints{c[0].dim(1 - axis), c[0].dim(2)}}));
    Ints dims = one.dims();
    dims.insert(dims.begin() + axis, c[0].dim(axis));
    return Term(one.type().with_shape(dims));
  }
  Terms outputs;
  for (const Term& input : k::unpack(c[0], axis, c[0].dim(axis))) outputs.push_back(step(input));
  return k::pack(outputs, axis);
}

/// The intermediates hold no numbers.
Results lstm(const Call& c) {
  Terms results{c[0].type().shape ? run_through_time(c, lstm_cell(c)) : Term(c[0].type())};
  while (results.size() < result_count(c.node)) results.emplace_back(c.declared(results.size()));
  return results;
}

Op lstm_row(std::string_view name, std::vector<AttributeSpec> attributes, std::string_view summary) {
  attributes.insert(attributes.end(), {{"cell_clip", 0.0}, {"proj_clip", 0.0}});
  return {name,
          Category::layer,
          "input input_to_input? input_to_forget? input_to_cell? input_to_output? recurrent_to_input? "
          "recurrent_to_forget? recurrent_to_cell? recurrent_to_output? cell_to_input? cell_to_forget? cell_to_output? "
          "input_bias? forget_bias? cell_bias? output_bias? projection? projection_bias? output_state? cell_state? "
          "input_norm? forget_norm? cell_norm? output_norm?",
          std::move(attributes),
          summary,
          lstm,
          [](const Attributes& given, std::size_t) {
            constexpr Int most = 12;
            const Attribute* count = given.find(intermediate_count);
            return static_cast<std::size_t>(1 + (count != nullptr ? std::clamp<Int>(count->integer(), 0, most) : 0));
          }};
}

Term rnn(const Call& c) {
  return run_through_time(c, [&c, state = c[4]](const Term& x) mutable {
    return state = activate(c, rows::add_bias(times_weights(c, x, 1), c[3]) + times_weights(c, state, 2));
  });
}

/// Each filter's newest response joins its memory, which is weighed over time. `rank` filters add up to one output.
Term weigh_memory(const Call& c, const Term& newest, const Term& time_weights) {
  const Int rank = c("rank").integer();
  require(c[0].rank() == 2 && time_weights.rank() == 2 && rank > 0 && time_weights.dim(0) % rank == 0 &&
              time_weights.dim(1) > 0,
          "its operands do not fit a rank of {}", rank);
  const Int batch = c[0].dim(0);
  const Int filters = time_weights.dim(0);
  const Int length = time_weights.dim(1);
  const Term older = k::slice(k::with_dims(c[4], {batch, filters, length}), {0, 0, 1}, {-1, -1, -1});
  const Term memory = k::cast(k::concat(Terms{older, k::expand_dims(newest, 2)}, 2), time_weights.dtype());
  return k::reduce(k::Reduction::sum, k::with_dims(memory * time_weights, {batch, filters / rank, rank * length}), {2},
                   false);
}

Term svdf(const Call& c) {
  if (c[0].dtype() == f32)
    return activate(c, rows::add_bias(weigh_memory(c, times_weights(c, c[0], 1), real_weights(c, 2)), c[3]));
  const Grid in = operand_grid(c, 0, {i8});
  const Grid state = {i16, operand_grid(c, 4, {i16}).scale};
  const Grid out = result_grid(c);
  // The runtime insists on RELU, and leaves it to the result's zero point.
  require(c(activation) == "RELU", "TFLite runs it on int8 only with RELU");
  const Term newest = k::rescale(k::integer_matmul(c[0], c[1], false, true, {.input = in.zero}),
                                 state.from_sums(in.scale * operand_grid(c, 1, {i8}).scale / state.scale));
  return k::rescale(weigh_memory(c, newest, k::cast(c[2], i32)),
                    out.from_sums(state.scale * operand_grid(c, 2, {i16}).scale / out.scale), c[3]);
}

}  // namespace

Term times_weights(const Call& c, const Term& x, std::size_t slot) {
  if (!is_quantized(c, slot)) return k::fully_connected(x, c[slot]);
  operand_grid(c, slot, {i8, u8});
  return hybrid_product(x, c[slot], quantization_of(c, slot), has_asymmetric_inputs(c));
}

std::vector<Op> recurrent_rows() {
  const AttributeSpec squashing{activation, "TANH", {"NONE", "RELU", "RELU6", "RELU_N1_TO_1", "TANH"}};
  const AttributeSpec time_major{"time_major", false};
  constexpr const char* rnn_operands = "input weights recurrent_weights bias state";
  return {
      {variable.name, Category::control, "", {}, "The state of a recurrent op, which starts at zero.", starting_state},
      lstm_row("tfl.LSTM", {squashing, {"kernel_type", "FULL", {"FULL"}}}, "One step of a long short-term memory."),
      lstm_row("tfl.UNIDIRECTIONAL_SEQUENCE_LSTM", {squashing, time_major, {"diagonal_recurrent_tensors", false}},
               "The outputs of a long short-term memory over a sequence."),
      {"tfl.RNN", Category::layer, rnn_operands, {squashing}, "One step of a plain recurrent layer.", rnn},
      {"tfl.UNIDIRECTIONAL_SEQUENCE_RNN",
       Category::layer,
       rnn_operands,
       {squashing, time_major},
       "The outputs of a plain recurrent layer over a sequence.",
       rnn},
      {"tfl.SVDF",
       Category::layer,
       "input feature_weights time_weights bias? state?",
       {squashing, {"rank", 1}},
       "One step of a layer of low rank that remembers its latest inputs.",
       svdf},
  };
}

}  // namespace passlens::tfl
