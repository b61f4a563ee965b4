#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <stop_token>
#include <utility>

namespace passlens {

/// Something that the user can put right. The message names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Unwinds work that nobody is waiting for any more.
class Cancelled : public std::exception {};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void require(bool condition, fmt::format_string<Args...> format, Args&&... args) {
  if (!condition) fail(format, std::forward<Args>(args)...);
}

/// Runs `work`, and puts "`subject`: " in front of any error's message.
template <class Work>
decltype(auto) concerning(std::string_view subject, Work&& work) {
  try {
    return std::forward<Work>(work)();
  } catch (const Error& error) {
    fail("{}: {}", subject, error.what());
  }
}

inline void stop_if_requested(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled();
}

}  // namespace passlens
