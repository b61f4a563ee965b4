#include "core/kernels/onednn.h"

#include <oneapi/dnnl/dnnl.hpp>
#include <unordered_map>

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

Int multiplications(const Product& p) { return p.m * p.n * p.k; }

Int multiplications(const Convolution& c) {
  return c.output[0] * c.output[1] * c.output[2] * c.output[3] * c.window.size[0] * c.window.size[1] *
         (c.input[3] / c.groups);
}

/// OpenMP's threads spin while they wait for each other. On a busy machine that costs milliseconds at every call, and
/// made a whole check ten times slower. So each thread must have milliseconds of work.
void choose_thread_count([[maybe_unused]] Int work) {
#ifdef _OPENMP
  constexpr Int work_for_one_thread = Int{1} << 28U;
  static const Int most = omp_get_max_threads();
  omp_set_num_threads(static_cast<int>(std::clamp<Int>(work / work_for_one_thread, 1, most)));
#endif
}

template <class Problem>
void run(const Problem& problem, const float* source, const float* weights, float* out) try {
  constexpr std::size_t most_remembered = 1024;
  thread_local std::unordered_map<Hash, Prepared> by_shape;
  if (by_shape.size() > most_remembered) by_shape.clear();
  choose_thread_count(multiplications(problem));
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

}  // namespace

void multiply(const Product& product, const float* a, const float* b, float* out) { run(product, a, b, out); }

/// The primitives would pass their sums through float32, which holds only 24 bits of them.
void multiply(const Product& p, const std::uint8_t* a, std::uint8_t a_zero, const std::int8_t* b, std::int8_t b_zero,
              std::int32_t* out) {
  choose_thread_count(multiplications(p) / 4);
  const bool is_a_plain = p.a_strides == Pair{p.k, 1};
  const bool is_b_plain = p.b_strides == Pair{p.n, 1};
  const auto accumulate = [&](const std::uint8_t* part, std::uint8_t zero, float earlier) {
    constexpr std::int32_t no_offset = 0;
    const dnnl_status_t status = dnnl_gemm_u8s8s32(is_a_plain ? 'N' : 'T', is_b_plain ? 'N' : 'T', 'F', p.m, p.n, p.k,
                                                   1, part, is_a_plain ? p.k : p.m, zero, b, is_b_plain ? p.n : p.k,
                                                   b_zero, earlier, out, p.n, &no_offset);
    require(status == dnnl_success, "oneDNN: an integer product failed");
  };
  constexpr auto vnni = static_cast<unsigned>(dnnl::cpu_isa::avx512_core_vnni);
  static const bool has_vnni = (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & vnni) == vnni;
  if (has_vnni) {
    accumulate(a, a_zero, 0);
    return;
  }
  // Without VNNI, pairs of products are added in 16 bits and saturate. Seven bits cannot get that far, nor can the top
  // one.
  std::vector<std::uint8_t> part(p.m * p.k);
  std::transform(a, a + part.size(), part.begin(), [](std::uint8_t x) { return x & 0x7FU; });
  accumulate(part.data(), a_zero, 0);
  std::transform(a, a + part.size(), part.begin(), [](std::uint8_t x) { return x & 0x80U; });
  accumulate(part.data(), 0, 1);
}

void convolve(const Convolution& convolution, const float* input, const float* filter, float* out) {
  run(convolution, input, filter, out);
}

}  // namespace passlens::kernels::onednn
