#include "core/formats/files.h"

#include <algorithm>
#include <cerrno>
#include <random>

#include "core/ir/error.h"
#include "core/ir/text.h"

namespace passlens {
namespace {

std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace

std::string to_string(const Path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

Path path_from(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string suffix_of(const Path& path) { return lower_case(to_string(path.extension())); }

std::ifstream open_to_read(const Path& path) {
  std::error_code ignored;
  require(!is_directory(path, ignored), "it is a folder, not a file");
  std::ifstream stream(path, std::ios::binary);
  if (!stream) fail("it cannot be opened: {}", last_system_error());
  return stream;
}

std::string read_file(const Path& path) {
  std::ifstream stream = open_to_read(path);
  std::error_code error;
  const std::uintmax_t size = file_size(path, error);
  if (error) fail("it cannot be read: {}", error.message());
  std::string contents(size, '\0');
  if (!stream.read(contents.data(), std::ssize(contents))) fail("it cannot be read: {}", last_system_error());
  return contents;
}

void write_file(const Path& path, std::span<const std::byte> bytes) {
  std::error_code error;
  const bool replaces = exists(path, error);
  require(!replaces || is_regular_file(path, error), "it is not a regular file");
  const Path target = replaces ? canonical(path, error) : path;
  const Path draft = Path(target).concat(fmt::format(".{:08x}.part", std::random_device()()));
  std::ofstream stream(draft, std::ios::binary);
  stream.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  stream.close();
  error = stream ? std::error_code() : std::error_code(errno, std::generic_category());
  if (stream) rename(draft, target, error);
  if (stream && !error) return;
  const std::string cause = error.message();
  remove(draft, error);
  fail("it cannot be written: {}", cause);
}

std::string_view without_bom(std::string_view text) { return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text; }

}  // namespace passlens
