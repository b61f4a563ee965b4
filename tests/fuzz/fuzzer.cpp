// libFuzzer's way in. It leaves flags with two dashes to us:
//
//     passlens-fuzz --target=NAME [--seeds=FOLDER] [libFuzzer's flags and folders]
//
// `--seeds` fills a folder before libFuzzer reads it.

#include <fmt/ranges.h>

#include <ranges>

#include "tests/fuzz/targets.h"
#include "tests/fuzz/trial.h"

using namespace passlens;

namespace {

const fuzz::Target* chosen = nullptr;

std::string_view value_of(std::span<char*> arguments, std::string_view flag) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(flag)) return argument.substr(flag.size());
  }
  return {};
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  const std::span arguments(*words, *count);
  const auto found = std::ranges::find(fuzz::targets(), value_of(arguments, "--target="), &fuzz::Target::name);
  if (found == fuzz::targets().end()) {
    fmt::print(stderr, "--target must be one of: {}\n",
               fmt::join(fuzz::targets() | std::views::transform(&fuzz::Target::name), ", "));
    std::exit(2);
  }
  chosen = &*found;
  // Even where they are not wanted, making them takes a target's setting up out of the time for its first input.
  const fuzz::Seeds seeds = chosen->seeds();
  if (const Path folder = path_from(value_of(arguments, "--seeds=")); !folder.empty()) {
    create_directories(folder);
    for (std::size_t i = 0; i < seeds.size(); ++i) write_file(folder / fmt::format("seed-{}", i), seeds[i]);
  }
  fuzz::lower_limits();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
