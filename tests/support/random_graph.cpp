#include "tests/support/random_graph.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/kernels/elementwise.h"
#include "tests/support/builder.h"

namespace passlens::test {
namespace {

/// Grows a graph motif by motif, each from one NHWC image to another. No expression here draws twice unless braces
/// fix the order, so a seed gives the same graph with every compiler.
class Grower {
 public:
  explicit Grower(std::uint64_t seed) : random_(seed), builder_("tf", seed) {}

  Snapshot run() {
    static constexpr std::array motifs{&Grower::convolution,    &Grower::convolution, &Grower::padded_layer,
                                       &Grower::depthwise,      &Grower::dense,       &Grower::batch_norm,
                                       &Grower::affine,         &Grower::affine,      &Grower::activation,
                                       &Grower::channels_first, &Grower::residual,    &Grower::concatenations,
                                       &Grower::gelu,           &Grower::hard_swish,  &Grower::normalize,
                                       &Grower::idle,           &Grower::upsampling};
    const Int wanted = 5 + random_.below(26);  // The longest motif has ten ops.
    images_.push_back(builder_.input("x", {pick({1, 2, unknown_dim}), pick({4, 5, 6}), pick({4, 7}), pick({2, 3, 4})}));
    ValueId last = images_.front();
    while (op_count_ < wanted) {
      const ValueId x = one_in(5) ? any_image() : last;
      last = (this->*motifs[random_.below(motifs.size())])(x);
    }
    std::vector<ValueId> outputs{last};
    for (const ValueId image : images_) {
      if (image != last && (builder_.graph().uses(image.node).empty() || one_in(12))) outputs.push_back(image);
    }
    return builder_.outputs(outputs);
  }

 private:
  template <class T = Int>
  T pick(std::initializer_list<std::type_identity_t<T>> choices) {
    return choices.begin()[random_.below(std::ssize(choices))];
  }
  bool one_in(Int count) { return random_.below(count) == 0; }
  ValueId any_image() { return images_[random_.below(std::ssize(images_))]; }
  Ints dims(ValueId x) const { return builder_.type(x).dims(); }
  Int channels(ValueId x) const { return dims(x).back(); }

  /// Any image, even one inside a motif, may get a second user later.
  ValueId op(std::string_view name, const std::vector<ValueId>& operands, Attributes attributes = {}) {
    ++op_count_;
    const ValueId result = builder_.op(fmt::format("tf.{}", name), operands, std::move(attributes));
    const Type& type = builder_.type(result);
    if (type.has_rank(4) && type.dim(0) == dims(images_.front())[0]) images_.push_back(result);
    return result;
  }

  ValueId numbers(const Ints& shape, double centre, double spread) {
    const Term noise = random_tensor(DType::f32, shape, random_.bits());
    return builder_.constant((noise * Tensor::scalar(spread) + Tensor::scalar(centre)).value());
  }
  ValueId weights(const Ints& shape, Int fan_in) { return numbers(shape, 0, 1 / std::sqrt(fan_in)); }
  ValueId number(double value) { return builder_.scalar(value); }

  Attributes window(const char* padding, Int stride = 1) {
    return {{"strides", Ints{1, stride, stride, 1}}, {"padding", padding}};
  }

  ValueId affine(ValueId x) {
    const Ints shape = pick<Ints>({{}, {1}, {channels(x)}, {channels(x)}, {1, 1, 1, channels(x)}, {dims(x)[2], 1}});
    const auto kind = pick<std::string_view>({"AddV2", "AddV2", "Sub", "Mul", "Mul", "RealDiv"});
    const bool is_shift = kind == "AddV2" || kind == "Sub";
    const ValueId amount = is_shift ? numbers(shape, 0, 0.5) : numbers(shape, pick({1, 1, -1}), 0.15);
    return kind != "RealDiv" && one_in(3) ? op(kind, {amount, x}) : op(kind, {x, amount});
  }

  ValueId activation(ValueId x) {
    if (one_in(6)) return op("Minimum", {op("Maximum", {x, number(0)}), number(6)});
    return op(pick<std::string_view>({"Relu", "Relu", "Relu6", "Tanh", "LeakyRelu", "Sigmoid"}), {x});
  }

  ValueId batch_norm(ValueId x) {
    const Ints c{channels(x)};
    return op("FusedBatchNormV3", {x, numbers(c, 1, 0.2), numbers(c, 0, 0.3), numbers(c, 0, 0.3), numbers(c, 1, 0.15)},
              {{"is_training", false}, {"epsilon", 1e-3F}});
  }

  ValueId finish_layer(ValueId x) {
    if (one_in(2)) x = op("BiasAdd", {x, numbers({channels(x)}, 0, 0.5)});
    if (one_in(3)) x = batch_norm(x);
    if (one_in(3)) x = affine(x);
    return one_in(2) ? activation(x) : x;
  }

  ValueId convolve(ValueId x, Int size, const Attributes& attributes) {
    const ValueId filter = weights({size, size, channels(x), pick({2, 3, 4})}, size * size * channels(x));
    return op("Conv2D", {x, one_in(4) ? op("Identity", {filter}) : filter}, attributes);
  }

  ValueId convolution(ValueId x) {
    const Int size = pick({1, 1, 3});
    return finish_layer(convolve(x, size, window("SAME", pick({1, 1, 2}))));
  }

  ValueId depthwise(ValueId x) {
    const ValueId filter = weights({3, 3, channels(x), channels(x) <= 4 ? pick({1, 2}) : 1}, 9);
    return finish_layer(op("DepthwiseConv2dNative", {x, filter}, window("SAME")));
  }

  ValueId upsampling(ValueId x) {
    const Ints in = dims(x);
    if (in[0] == unknown_dim || in[1] > 4) return convolution(x);
    const ValueId shape = builder_.indices({in[0], 2 * in[1], 2 * in[2], 3});
    return finish_layer(op("Conv2DBackpropInput", {shape, weights({2, 2, 3, in[3]}, in[3]), x}, window("SAME", 2)));
  }

  ValueId padded_layer(ValueId x) {
    const Int before = pick({1, 1, 2, 0});
    const Tensor amounts = Tensor::indices({0, 0, before, 2 - before, 1, 1, 0, 0}).reshaped({4, 2});
    const ValueId padded = op("Pad", {x, builder_.constant(amounts)});
    Attributes attributes = window("VALID", pick({1, 1, 2}));
    if (one_in(2)) return finish_layer(convolve(padded, 3, attributes));
    attributes.set("ksize", Ints{1, 3, 3, 1});
    return op(one_in(2) ? "MaxPool" : "AvgPool", {padded}, attributes);
  }

  ValueId dense(ValueId x) {
    Ints shape = dims(x);
    const ValueId rows = op("Reshape", {x, builder_.indices({-1, shape[3]})});
    const ValueId product = op("MatMul", {rows, weights({shape[3], 3}, shape[3])});
    shape[3] = 3;
    return finish_layer(op("Reshape", {product, builder_.indices(shape)}));
  }

  ValueId channels_first(ValueId x) {
    const Int c = channels(x);
    x = op("Transpose", {x, builder_.indices({0, 3, 1, 2})});
    if (one_in(2)) {
      Attributes attributes = window("SAME");
      attributes.set("data_format", "NCHW");
      x = op("Conv2D", {x, weights({1, 1, c, c}, c)}, attributes);
    }
    x = op("BiasAdd", {x, numbers({c}, 0, 0.5)}, {{"data_format", "NCHW"}});
    return op("Transpose", {activation(x), builder_.indices({0, 2, 3, 1})});
  }

  ValueId residual(ValueId x) {
    const ValueId branch = op("Conv2D", {x, weights({1, 1, channels(x), channels(x)}, channels(x))}, window("VALID"));
    return activation(op("AddV2", {x, affine(branch)}));
  }

  ValueId concatenations(ValueId x) {
    if (channels(x) > 4) return convolution(x);
    const ValueId inner = op("ConcatV2", {x, activation(x), builder_.constant(Tensor::scalar(-1, DType::i32))});
    return op("ConcatV2", {affine(x), inner, builder_.constant(Tensor::scalar(3, DType::i32))});
  }

  ValueId gelu(ValueId x) {
    const std::size_t earlier_images = images_.size();
    const ValueId cubic = op("AddV2", {x, op("Mul", {number(0.044715), op("Pow", {x, number(3)})})});
    const double slope = one_in(4) ? 0.7 : std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
    const ValueId gate = op("AddV2", {number(1), op("Tanh", {op("Mul", {cubic, number(slope)})})});
    images_.resize(earlier_images);  // Cubes of cubes would soon overflow.
    return op("Mul", {op("Mul", {x, number(0.5)}), gate});
  }

  ValueId hard_swish(ValueId x) {
    const ValueId gate = op(one_in(4) ? "Relu" : "Relu6", {op("AddV2", {x, number(3)})});
    return op("RealDiv", {op("Mul", {x, gate}), number(6)});
  }

  ValueId normalize(ValueId x) {
    const ValueId axes = builder_.indices({1, 2});
    ValueId centred = op("Sub", {x, op("Mean", {x, axes}, {{"keep_dims", true}})});
    if (one_in(4)) centred = op("Relu", {centred});
    const ValueId variance = op("Mean", {op("Mul", {centred, centred}), axes}, {{"keep_dims", true}});
    return op("Mul", {x, op("RealDiv", {number(1), op("Sqrt", {op("AddV2", {variance, number(0.5)})})})});
  }

  ValueId idle(ValueId x) {
    switch (random_.below(5)) {
      case 0: return op("Identity", {x});
      case 1: return op("AddV2", {x, number(0)});
      case 2: return op("Mul", {number(1), x});
      case 3: return op("AddV2", {op("Tanh", {x}), op("Tanh", {x})});
      default: return op("Squeeze", {op("ExpandDims", {x, builder_.indices({1})})}, {{"squeeze_dims", Ints{1}}});
    }
  }

  Random random_;
  Builder builder_;
  std::vector<ValueId> images_;
  Int op_count_ = 0;
};

}  // namespace

Snapshot random_tf_graph(std::uint64_t seed) { return Grower(seed).run(); }

}  // namespace passlens::test
