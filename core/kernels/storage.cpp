#include "core/kernels/storage.h"

#include <numeric>

#include "core/kernels/shaping.h"
#include "core/kernels/strides.h"

namespace passlens::kernels {
namespace {

constexpr std::byte poison{0xFF};

Tensor write_parts(const Job& job, const Ints& byte_offsets) {
  const Int size = element_count(job.result.dims()) * static_cast<Int>(size_of(job.result.dtype));
  return Tensor::build(job.result.dtype, job.result.dims(), [&](std::byte* buffer) {
    std::fill_n(buffer, size, poison);
    for (std::size_t i = 0; i < byte_offsets.size(); ++i) {
      const std::span<const std::byte> part = job[i].bytes();
      const Int from = std::max<Int>(byte_offsets[i], 0);
      const Int to = std::min(byte_offsets[i] + std::ssize(part), size);
      if (from < to) std::copy_n(part.begin() + (from - byte_offsets[i]), to - from, buffer + from);
    }
    // Other bytes than 0 and 1 would be undefined as a bool.
    if (job.result.dtype == DType::boolean)
      std::transform(buffer, buffer + size, buffer, [](std::byte b) { return std::min(b, std::byte{1}); });
  });
}

Tensor take_runs(const Job& job, const Ints& starts, const Ints& lengths, const Ints& steps) {
  const Int round_length = std::reduce(lengths.begin(), lengths.end());
  const Int rounds = element_count(job.result.dims()) / round_length;
  return Tensor::build(job.result.dtype, job.result.dims(), [&](std::byte* target) {
    Int filled = 0;
    for (std::size_t i = 0; i < starts.size(); ++i) {
      copy_box({rounds, lengths[i]}, job[i], {starts[i], {steps[i], 1}}, target, {filled, {round_length, 1}});
      filled += lengths[i];
    }
  });
}

}  // namespace

Term overlay(const Type& type, const Terms& parts, const Ints& byte_offsets) {
  const bool is_one_whole = parts.size() == 1 && byte_offsets[0] == 0 && parts[0].dtype() == type.dtype &&
                            parts[0].type().is_static() && element_count(parts[0].dims()) == element_count(type.dims());
  return is_one_whole ? with_dims(parts[0], type.dims()) : derive(type, parts, write_parts, byte_offsets);
}

Term shuffle(const Terms& sources, const Runs& runs, const Ints& dims) {
  const auto& [starts, lengths, steps] = runs;
  require(starts.size() == sources.size() && lengths.size() == sources.size() && steps.size() == sources.size(),
          "it needs a start, a length and a step for each of its {} sources", sources.size());
  const Int size = element_count(dims);
  Int round_length = 0;
  for (const Int length : lengths) {
    require(length >= 0 && length <= size - round_length, "its runs do not fit in {} elements", size);
    round_length += length;
  }
  require(round_length > 0 && size % round_length == 0, "rounds of {} do not fill {} elements", round_length, size);
  const Int later_rounds = (size / round_length) - 1;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    require(sources[i].dtype() == sources[0].dtype(), "it cannot mix {} and {}", sources[0].dtype(),
            sources[i].dtype());
    if (!sources[i].type().is_static()) continue;
    const Int room = element_count(sources[i].dims()) - lengths[i];
    require(starts[i] >= 0 && starts[i] <= room && steps[i] >= 0 &&
                (later_rounds == 0 || steps[i] <= (room - starts[i]) / later_rounds),
            "its runs go outside source {}, which is {}", i, sources[i].type());
  }
  return derive({sources[0].dtype(), dims}, sources, take_runs, starts, lengths, steps);
}

}  // namespace passlens::kernels
