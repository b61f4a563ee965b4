#include "core/formats/files.h"

#include <algorithm>
#include <cerrno>
#include <mutex>
#include <random>

#include "core/ir/error.h"
#include "core/ir/limits.h"
#include "core/ir/text.h"
#include "core/ir/threads.h"

namespace passlens {
namespace {

std::string last_system_error() { return std::generic_category().message(errno); }

void require_written(std::error_code error) {
  if (error) fail("it cannot be written: {}", error.message());
}

std::recursive_mutex drafting;

/// An unused name in a folder. Whatever has it at the end is removed.
class Draft {
 public:
  explicit Draft(const Path& folder) : path(folder / fmt::format("passlens-{:08x}.part", std::random_device()())) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    std::error_code ignored;
    remove_all(path, ignored);
  }

  const Path path;

 private:
  std::scoped_lock<std::recursive_mutex> lock_{drafting};
};

/// The file that saving to `path` replaces or makes.
Path target_of(Path path) {
  using std::filesystem::file_type;
  using std::filesystem::perms;
  std::error_code error;
  const std::filesystem::file_status old = status(path, error);
  if (old.type() != file_type::not_found) {
    require_written(error);
    require(!is_directory(old), "it is a folder, not a file");
    require(is_regular_file(old), "it is not a regular file");
    // Renaming asks only for the folder's leave.
    require((old.permissions() & (perms::owner_write | perms::group_write | perms::others_write)) != perms::none,
            "it is read-only");
    if (!std::ofstream(path, std::ios::app)) fail("it cannot be written: {}", last_system_error());
  }
  while (is_symlink(path, error)) path = path.parent_path() / read_symlink(path);
  return path;
}

}  // namespace

std::string to_string(const Path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

Path path_from(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string suffix_of(const Path& path) { return lower_case(to_string(path.extension())); }

std::string identifier_of(const Path& path) {
  std::error_code ignored;
  std::string head(8, '\0');
  return is_regular_file(path, ignored) && std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head))
             ? head.substr(4)
             : "";
}

std::ifstream open_to_read(const Path& path) {
  std::error_code ignored;
  require(!is_directory(path, ignored), "it is a folder, not a file");
  // Opening a pipe can wait for ever, and a reader opens its file more than once.
  require(!is_other(path, ignored), "it is a pipe or a device, not a file");
  std::ifstream stream(path, std::ios::binary);
  if (!stream) fail("it cannot be opened: {}", last_system_error());
  return stream;
}

std::size_t size_to_read(const Path& path) {
  open_to_read(path);
  std::error_code error;
  const std::uintmax_t size = file_size(path, error);
  if (error) fail("it cannot be read: {}", error.message());
  if (std::cmp_greater(size, limits().file_bytes)) fail("it is over the limit of {}", size_text(limits().file_bytes));
  return size;
}

void read_file(const Path& path, std::span<char> room) {
  // Most of the time goes on fresh pages, which each thread can get for itself.
  constexpr Int worth_a_thread = Int{4} << 20U;
  const Int size = std::ssize(room);
  const Int pieces = std::clamp<Int>(size / worth_a_thread, 1, thread_count());
  std::vector<std::ifstream> streams;
  for (Int piece = 0; piece < pieces; ++piece) streams.push_back(open_to_read(path));
  share(pieces, [&](Int piece) {
    const Int first = size * piece / pieces;
    if (streams[piece].seekg(first).read(room.data() + first, (size * (piece + 1) / pieces) - first)) return;
    fail("it cannot be read: {}", streams[piece].eof() ? "it has just been shortened" : last_system_error());
  });
}

std::string read_file(const Path& path) {
  std::string contents(size_to_read(path), '\0');
  read_file(path, contents);
  return contents;
}

std::string read_utf8(const Path& path) {
  std::string text = read_file(path);
  require(!text.starts_with("\xFF\xFE") && !text.starts_with("\xFE\xFF"), "it is UTF-16 text: save it as UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

void replace_file(const Path& path, const std::function<void(const Path&)>& write) {
  const Path target = target_of(path);
  const Draft draft(target.parent_path());
  write(draft.path);
  std::error_code error;
  if (const auto old = status(target, error); exists(old)) permissions(draft.path, old.permissions(), error);
  rename(draft.path, target, error);
  require_written(error);
}

void write_file(const Path& path, std::span<const std::span<const std::byte>> parts) {
  replace_file(path, [&](const Path& draft) {
    std::ofstream stream(draft, std::ios::binary);
    for (const auto part : parts) stream.write(reinterpret_cast<const char*>(part.data()), std::ssize(part));
    if (stream) stream.close();
    if (!stream) fail("it cannot be written: {}", last_system_error());
  });
}

void replace_files_in(const Path& folder, const std::function<void(const Path&)>& write,
                      const std::function<void(const Path&)>& approve) {
  const Draft draft(folder);
  std::error_code error;
  create_directories(draft.path, error);
  require(!error, "{}: the folder cannot be written: {}", to_string(folder), error.message());
  try {
    write(draft.path);
  } catch (const Error& failure) {
    const std::string_view message = failure.what();
    const std::string prefix = to_string(draft.path / "");
    if (!message.starts_with(prefix)) throw;
    fail("{}{}", to_string(folder / ""), message.substr(prefix.size()));
  }
  std::vector<Path> names;
  for (const auto& entry : std::filesystem::directory_iterator(draft.path)) {
    const Path file = folder / names.emplace_back(entry.path().filename());
    approve(file);
    concerning(to_string(file), [&] { target_of(file); });
  }
  for (const Path& name : names) {
    concerning(to_string(folder / name), [&] {
      replace_file(folder / name, [&](const Path& moved) {
        rename(draft.path / name, moved, error);
        if (error) write_file(moved, read_file(draft.path / name));  // A link may lead to another disk.
      });
    });
  }
}

void stop_writing_files() { drafting.lock(); }

}  // namespace passlens
