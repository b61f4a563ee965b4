// TensorFlow's layers, with their windows and their two layouts.

#include <fmt/ranges.h>

#include <numeric>

#include "core/dialects/common_rows.h"
#include "core/dialects/tf.h"
#include "core/dialects/tf_rows.h"
#include "core/kernels/convolution.h"
#include "core/kernels/einsum.h"
#include "core/kernels/joining.h"
#include "core/kernels/sampling.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"

namespace passlens::tf {
namespace {

namespace k = kernels;
using enum Category;
using k::Binary;
using k::Reduction;
using Specs = std::vector<AttributeSpec>;

AttributeSpec data_format() { return {"data_format", "NHWC", {"NHWC", "NCHW"}}; }

Specs window_specs(AttributeSpec particular) {
  return {{"strides", Ints{}},
          {"padding", "", {"SAME", "VALID", "EXPLICIT"}},
          {"explicit_paddings", Ints{}},
          data_format(),
          std::move(particular)};
}
Specs convolution_specs() { return window_specs({"dilations", Ints{1, 1, 1, 1}}); }
Specs pool_specs() { return window_specs({"ksize", Ints{}}); }

/// Runs `work` on `x` with its channels last, and puts them back where they were.
template <class Work>
Term channels_last(const Call& c, const Term& x, const Work& work) {
  return is_nchw(c.attributes) ? k::transpose(work(k::transpose(x, {0, 2, 3, 1})), {0, 3, 1, 2}) : work(x);
}

Term conv2d(const Call& c) {
  return channels_last(
      c, c[0], [&](const Term& x) { return k::conv2d(x, c[1], k::FilterLayout::hwio, window_of(c.attributes)); });
}

Term depthwise_conv2d(const Call& c) {
  return channels_last(c, c[0], [&](const Term& x) {
    const Term filter = c[1];
    require(filter.rank() == 4 && merge(filter.dim(2), k::image_dims(x.type())[3]), "the filter {} does not fit {}",
            filter.type(), c[0].type());
    const Ints joined{1, filter.dim(0), filter.dim(1), element_count({filter.dim(2), filter.dim(3)})};
    return k::depthwise_conv2d(x, k::with_dims(filter, joined), window_of(c.attributes));
  });
}

Term conv2d_backprop_input(const Call& c) {
  return channels_last(c, c[2], [&](const Term& x) {
    Term shape = c[0];
    if (shape.type().shape == Ints{2}) {  // Just a height and a width.
      const auto size = [&](const Term& tensor, Int axis) {
        return k::slice(k::shape_of(tensor, shape.dtype()), {axis}, {1});
      };
      shape = k::concat(Terms{size(x, 0), shape, size(c[1], 2)}, 0);
    } else if (is_nchw(c.attributes)) {
      shape = k::gather(shape, Tensor::indices({0, 2, 3, 1}), 0, 0);
    }
    return k::transpose_conv2d(shape, k::transpose(c[1], {2, 0, 1, 3}), x, window_of(c.attributes));
  });
}

Op pool_row(std::string_view name, std::string_view summary, Term (*kernel)(const Term&, const k::Window&)) {
  return {name, pool, "input", pool_specs(), summary, [kernel](const Call& c) {
            return channels_last(c, c[0], [&](const Term& x) { return kernel(x, window_of(c.attributes)); });
          }};
}

Term bias_add(const Call& c) {
  if (!is_nchw(c.attributes)) return rows::add_bias(c[0], c[1]);
  Ints swapped(c[0].rank());
  std::iota(swapped.begin(), swapped.end(), 0);
  std::swap(swapped[normalize_axis(1, c[0].rank())], swapped.back());
  return k::transpose(rows::add_bias(k::transpose(c[0], swapped), c[1]), swapped);
}

Op fused_batch_norm(std::string_view name, std::size_t results) {
  const auto meaning = [results](const Call& c) {
    // The other results serve training. They have a type, and asking for their contents is refused.
    Terms terms(results, Term(Type{.dtype = c[1].dtype()}));
    terms[0] = channels_last(c, c[0], [&](const Term& x) {
      if (!c("is_training").flag()) return rows::batch_norm(x, c[1], c[2], c[3], c[4], c("epsilon").real());
      const Term precise = k::cast(x, c[1].dtype());
      const Term mean = k::reduce(Reduction::mean, precise, {0, 1, 2}, false);
      const Term variance =
          k::reduce(Reduction::mean, k::binary(Binary::squared_difference, precise, mean), {0, 1, 2}, false);
      return rows::batch_norm(x, c[1], c[2], mean, variance, c("epsilon").real());
    });
    return terms;
  };
  return {name,
          normalization,
          "input scale offset mean variance",
          {{"epsilon", 1e-4F}, {"is_training", true}, data_format()},
          "Normalises each channel by given statistics, or by those of the batch while training.",
          meaning,
          rows::results(results)};
}

}  // namespace

Op in_either_layout(Op op) {
  op.meaning = [nhwc = std::move(op.meaning)](const Call& c) {
    return channels_last(c, c[0],
                         [&](const Term& x) { return nhwc({{x}, c.attributes, c.graph, c.node}).terms.front(); });
  };
  return rows::with_attribute(std::move(op), data_format());
}

std::vector<Op> layer_rows() {
  return {
      {"tf.Conv2D", layer, "input filter", convolution_specs(), "A convolution with an HWIO filter.", conv2d},
      {"tf.DepthwiseConv2dNative", layer, "input filter", convolution_specs(),
       "Convolves each channel on its own, with an HWCM filter.", depthwise_conv2d},
      rows::with_data_in(1, {"tf.Conv2DBackpropInput", layer, "input_sizes filter input", convolution_specs(),
                             "A transposed convolution.", conv2d_backprop_input}),
      rows::matmul("tf.MatMul", "transpose_a", "transpose_b"),
      rows::matmul("tf.BatchMatMul", "adj_x", "adj_y"),
      rows::matmul("tf.BatchMatMulV2", "adj_x", "adj_y"),
      {"tf.Einsum",
       layer,
       "x y",
       {{"equation", ""}},
       "Sums products along the axes that an equation leaves out.",
       [](const Call& c) { return k::einsum(c("equation").text(), c[0], c[1]); }},
      {"tf.BiasAdd", layer, "input bias", {data_format()}, "Adds one value to each channel.", bias_add},
      pool_row("tf.MaxPool", "The largest element of each window.", k::max_pool),
      pool_row("tf.AvgPool", "The mean of each window, padding left out.", k::average_pool),
      fused_batch_norm("tf.FusedBatchNorm", 5),
      fused_batch_norm("tf.FusedBatchNormV2", 5),
      fused_batch_norm("tf.FusedBatchNormV3", 6),
      {"tf.BatchNormWithGlobalNormalization",
       normalization,
       "input mean variance offset scale",
       {{"variance_epsilon", 0.0}, {"scale_after_normalization", true}},
       "The earliest form of batch normalisation.",
       [](const Call& c) {
         const Term scale =
             c("scale_after_normalization").flag() ? c[4] : k::broadcast_to(k::scalar(1, c[4]), c[4].dims());
         return rows::batch_norm(c[0], scale, c[3], c[1], c[2], c("variance_epsilon").real());
       }},
      rows::local_response_norm("tf.LRN", "depth_radius"),
      rows::softmax("tf.Softmax"),
      rows::log_softmax("tf.LogSoftmax"),
      rows::reduction("tf.Sum", Reduction::sum),
      rows::reduction("tf.Mean", Reduction::mean),
      rows::reduction("tf.Prod", Reduction::product),
      rows::reduction("tf.Max", Reduction::max),
      rows::reduction("tf.Min", Reduction::min),
      rows::reduction("tf.Any", Reduction::max),
      rows::reduction("tf.All", Reduction::min),
      rows::arg_extreme("tf.ArgMax", Reduction::max, {"output_type", DType::i64}),
      rows::arg_extreme("tf.ArgMin", Reduction::min, {"output_type", DType::i64}),
      rows::with_attribute(rows::top_k("tf.TopKV2"), {"index_type", DType::i32}),
      rows::fake_quant("tf.FakeQuantWithMinMaxVars"),
      rows::fake_quant("tf.FakeQuantWithMinMaxVarsPerChannel"),
      rows::fake_quant_by_attributes("tf.FakeQuantWithMinMaxArgs"),
  };
}

bool is_nchw(const Attributes& attributes) { return attributes.get("data_format") == "NCHW"; }

k::Window window_of(const Attributes& attributes) {
  const std::size_t height = is_nchw(attributes) ? 2 : 1;
  const std::size_t depth = is_nchw(attributes) ? 1 : 3;
  const auto spatial = [&](std::string_view name, std::size_t per_axis = 1, std::size_t which = 0) {
    const Ints& all = attributes.get(name).ints();
    require(all.size() == 4 * per_axis, "{} has {} entries, not {}", name, all.size(), 4 * per_axis);
    const auto along = [&](std::size_t axis) { return all[(axis * per_axis) + which]; };
    const Int neutral = per_axis == 1 ? 1 : 0;
    require(along(0) == neutral && along(depth) == neutral,
            "{}={} is not implemented: it acts on the batch or the channels", name, all);
    return k::Pair{along(height), along(height + 1)};
  };
  k::Window window{.strides = spatial("strides")};
  if (attributes.find("ksize") != nullptr) {
    window.size = spatial("ksize");
  } else {
    window.dilations = spatial("dilations");
  }
  if (attributes.get("padding") == "SAME") window.padding = k::Window::Padding::same;
  if (attributes.get("padding") == "EXPLICIT") {
    window.before = spatial("explicit_paddings", 2, 0);
    window.after = spatial("explicit_paddings", 2, 1);
  }
  return window;
}

}  // namespace passlens::tf
