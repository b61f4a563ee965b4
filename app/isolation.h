#pragma once

#include <cstdio>
#include <functional>
#include <string>

namespace passlens {

/// Runs numbered jobs, each in a process of its own, so that one that hangs or crashes costs only its own result.
class Isolation {
 public:
  using Job = std::function<std::string(std::size_t number)>;
  enum class Ending : unsigned char { finished, out_of_time, crashed };
  struct Outcome {
    Ending ending;
    std::string text = {};
  };

  /// Windows cannot fork. There the program starts again with the same arguments, does its job here, and ends.
  Isolation(Job job, int processor_seconds);

  Outcome run(std::size_t number) const;

 private:
  Ending start_and_wait(std::size_t number, std::FILE* output) const;
  [[noreturn]] void work_and_exit(std::size_t number, std::FILE* output) const noexcept;

  Job job_;
  int seconds_;
};

}  // namespace passlens
