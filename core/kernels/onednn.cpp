#include "core/kernels/onednn.h"

#include <oneapi/dnnl/dnnl.hpp>
#include <unordered_map>

#include "core/kernels/loops.h"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace passlens::kernels::onednn {
namespace {

using Memory = dnnl::memory;
using Layout = Memory::desc;
constexpr auto f32 = Memory::data_type::f32;

const dnnl::engine& engine() {
  static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
  return cpu;
}

/// A primitive, and how to bring plain weights into the layout that it wants.
struct Prepared {
  dnnl::primitive primitive;
  Layout source;
  Layout plain_weights;
  Layout weights;
  Layout result;
  Layout scratch;
  dnnl::reorder pack;
};

/// Version 3 dropped the descriptor that version 2 needs in between.
template <class Primitive, class... Arguments>
Prepared prepare(const Layout& plain_weights, const Arguments&... arguments) {
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);  // Lets any thread run the primitive.
#if DNNL_VERSION_MAJOR >= 3
  const typename Primitive::primitive_desc plan(engine(), arguments..., attributes);
#else
  const typename Primitive::primitive_desc plan(typename Primitive::desc(arguments...), attributes, engine());
#endif
  Prepared prepared{Primitive(plan),
                    plan.src_desc(),
                    plain_weights,
                    plan.weights_desc(),
                    plan.dst_desc(),
                    plan.scratchpad_desc(),
                    {}};
  if (prepared.weights != plain_weights) {
    prepared.pack = dnnl::reorder(dnnl::reorder::primitive_desc(engine(), plain_weights, engine(), prepared.weights));
  }
  return prepared;
}

Prepared prepare(const Product& p) {
  const Layout a({p.m, p.k}, f32, {p.a_strides[0], p.a_strides[1]});
  const Layout b({p.k, p.n}, f32, {p.b_strides[0], p.b_strides[1]});
  return prepare<dnnl::matmul>(b, a, b, Layout({p.m, p.n}, f32, Memory::format_tag::ab));
}

Prepared prepare(const Convolution& c) {
  const auto image = [](const Image& d) { return Layout({d[0], d[3], d[1], d[2]}, f32, Memory::format_tag::nhwc); };
  const auto dims = [](const Pair& pair, Int offset = 0) { return Memory::dims{pair[0] + offset, pair[1] + offset}; };
  const Window& window = c.window;
  const auto [o, h, w, i] = c.filter_strides;
  Memory::dims filter{c.output[3] / c.groups, c.input[3] / c.groups, window.size[0], window.size[1]};
  Memory::dims strides{o, i, h, w};
  if (c.groups > 1) {
    strides.insert(strides.begin(), o * filter[0]);
    filter.insert(filter.begin(), c.groups);
  }
  return prepare<dnnl::convolution_forward>(
      Layout(filter, f32, strides), dnnl::prop_kind::forward_inference, dnnl::algorithm::convolution_direct,
      image(c.input), Layout(filter, f32, Memory::format_tag::any), image(c.output), dims(window.strides),
      dims(window.dilations, -1), dims(window.before), dims(window.after));
}

/// OpenMP's threads wait for each other at every call, which on a busy machine makes a check ten times slower. So
/// oneDNN sees one thread, and the work is cut up here.
void stay_on_this_thread() {
#ifdef _OPENMP
  omp_set_num_threads(1);
#endif
}

/// About as many as it takes to read and write one element.
constexpr Int multiplications_an_element = 32;

template <class Problem>
void run(const Problem& problem, const float* source, const float* weights, float* out) try {
  constexpr std::size_t most_remembered = 1024;
  thread_local std::unordered_map<Hash, Prepared> by_shape;
  if (by_shape.size() > most_remembered) by_shape.clear();
  stay_on_this_thread();
  Prepared& prepared = by_shape[hash_of(problem)];
  if (!prepared.primitive) prepared = prepare(problem);

  // oneDNN takes every buffer as writable, and writes only to its results.
  const auto wrap = [](const Layout& layout, const float* data) {
    return Memory(layout, engine(), const_cast<float*>(data));  // NOLINT(cppcoreguidelines-pro-type-const-cast)
  };
  dnnl::stream stream(engine());
  Memory packed = wrap(prepared.plain_weights, weights);
  if (prepared.pack) {
    Memory plain = std::exchange(packed, Memory(prepared.weights, engine()));
    prepared.pack.execute(stream, plain, packed);
  }
  prepared.primitive.execute(stream, {{DNNL_ARG_SRC, wrap(prepared.source, source)},
                                      {DNNL_ARG_WEIGHTS, packed},
                                      {DNNL_ARG_DST, Memory(prepared.result, engine(), out)},
                                      {DNNL_ARG_SCRATCHPAD, Memory(prepared.scratch, engine())}});
  stream.wait();
} catch (const dnnl::error& error) {
  fail("oneDNN: {}", error.what());
}

/// Where the filter outweighs the image, it is taken a few output channels at a time. Each part is packed and used
/// while it is in the cache, so the whole is read only once.
void convolve_by_channels(const Convolution& whole, const float* input, const float* filter, float* out) {
  constexpr Int fewest_channels = 64;
  constexpr Int weights_in_cache = Int{1} << 16U;
  const Int channels = whole.output[3];
  const Int pixels = whole.output[0] * whole.output[1] * whole.output[2];
  const Int fitting = std::min(weights_in_cache * channels / whole.filter_size(), channels / thread_count());
  const Int width = std::max<Int>(fitting / fewest_channels, 1) * fewest_channels;
  share((channels + width - 1) / width, [&](Int piece) {
    const Int first = piece * width;
    Convolution part = whole;
    const Int count = part.output[3] = std::min(width, channels - first);
    const Tensor sums = Tensor::build<float>({pixels, count}, [&](std::span<float> own) {
      run(part, input, filter + (first * whole.filter_strides[0]), own.data());
    });
    const float* const from = sums.values<float>().data();
    for (Int pixel = 0; pixel < pixels; ++pixel)
      std::copy_n(from + (pixel * count), count, out + (pixel * channels) + first);
  });
}

/// The primitives would pass their sums through float32, which holds only 24 bits of them.
void multiply_bytes(const Product& p, const std::uint8_t* a, std::uint8_t a_zero, const std::int8_t* b,
                    std::int8_t b_zero, std::int32_t* out, bool adds) {
  const bool is_a_plain = p.a_strides == Pair{p.k, 1};
  const bool is_b_plain = p.b_strides == Pair{p.n, 1};
  constexpr Int block = 16;
  constexpr std::int32_t no_offset = 0;
  in_pieces((p.n + block - 1) / block, p.m * p.k * block / (4 * multiplications_an_element), [&](Int first, Int last) {
    stay_on_this_thread();
    const Int column = first * block;
    const dnnl_status_t status = dnnl_gemm_u8s8s32(
        is_a_plain ? 'N' : 'T', is_b_plain ? 'N' : 'T', 'F', p.m, std::min(last * block, p.n) - column, p.k, 1, a,
        is_a_plain ? p.k : p.m, a_zero, b + (column * p.b_strides[1]), is_b_plain ? p.n : p.k, b_zero, adds ? 1 : 0,
        out + column, p.n, &no_offset);
    require(status == dnnl_success, "oneDNN: an integer product failed");
  });
}

}  // namespace

void multiply(const Product& p, const float* a, const float* b, float* out) {
  constexpr Int many_weights = Int{1} << 16U;
  if (p.a_strides != Pair{p.k, 1}) {
    run(p, a, b, out);
  } else if (p.k * p.n >= many_weights) {
    // As a row of pixels under a 1×1 filter, so that the weights are packed.
    convolve({{1, 1, p.m, p.k}, {1, 1, p.m, p.n}, {p.b_strides[1], 1, 1, p.b_strides[0]}, 1, {}}, a, b, out);
  } else {
    in_pieces(p.m, p.k * p.n / multiplications_an_element, [&](Int first, Int last) {
      Product part = p;
      part.m = last - first;
      run(part, a + (first * p.k), b, out + (first * p.n));
    });
  }
}

void multiply(const Product& p, const std::uint8_t* a, std::uint8_t a_zero, const std::int8_t* b, std::int8_t b_zero,
              std::int32_t* out) {
  constexpr auto vnni = static_cast<unsigned>(dnnl::cpu_isa::avx512_core_vnni);
  static const bool has_vnni = (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & vnni) == vnni;
  if (has_vnni) {
    multiply_bytes(p, a, a_zero, b, b_zero, out, false);
    return;
  }
  // Without VNNI, pairs of products are added in 16 bits and saturate. Seven bits cannot get that far, nor can the top
  // one.
  std::vector<std::uint8_t> part(p.m * p.k);
  std::transform(a, a + part.size(), part.begin(), [](std::uint8_t x) { return x & 0x7FU; });
  multiply_bytes(p, part.data(), a_zero, b, b_zero, out, false);
  std::transform(a, a + part.size(), part.begin(), [](std::uint8_t x) { return x & 0x80U; });
  multiply_bytes(p, part.data(), 0, b, b_zero, out, true);
}

void convolve(const Convolution& c, const float* input, const float* filter, float* out) {
  constexpr Int many_channels = 128;
  const Int image_size = c.input[0] * c.input[1] * c.input[2] * c.input[3];
  const Int result_size = c.output[0] * c.output[1] * c.output[2] * c.output[3];
  if (c.groups == 1 && c.output[3] >= many_channels && (c.filter_size() >= result_size || c.output[1] == 1)) {
    convolve_by_channels(c, input, filter, out);
    return;
  }
  const Int elements = image_size + result_size + (c.multiplications() / multiplications_an_element);
  in_strips(c.window, c.input, c.output, elements, [&](const Strip& strip) {
    run(Convolution{strip.image, strip.windows, c.filter_strides, c.groups, strip.window},
        input + (strip.first_pixel * c.input[3]), filter, out + (strip.first_window * c.output[3]));
  });
}

}  // namespace passlens::kernels::onednn
