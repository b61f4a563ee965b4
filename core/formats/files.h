#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <span>
#include <string>

namespace passlens {

using Path = std::filesystem::path;

/// Text is UTF-8 everywhere, whatever the system uses for paths.
std::string to_string(const Path& path);
Path path_from(std::string_view text);
/// With its dot, in lower case.
std::string suffix_of(const Path& path);
/// The four letters by which a FlatBuffer names its format. Empty if there is no such file.
std::string identifier_of(const Path& path);

/// These throw an Error that gives the cause, and leave it to the caller to name the file.
std::ifstream open_to_read(const Path& path);
std::size_t size_to_read(const Path& path);
/// Fills `room` from the start of the file.
void read_file(const Path& path, std::span<char> room);
std::string read_file(const Path& path);
/// Without the byte-order mark that some editors put first.
std::string read_utf8(const Path& path);
/// All or nothing: whatever is at `path` stays until `write` has completed a draft beside it. Links are followed, and
/// the old file's permissions are kept.
void replace_file(const Path& path, const std::function<void(const Path& draft)>& write);
/// The parts, one after another.
void write_file(const Path& path, std::span<const std::span<const std::byte>> parts);
inline void write_file(const Path& path, std::span<const std::byte> bytes) { write_file(path, std::span(&bytes, 1)); }
inline void write_file(const Path& path, std::string_view text) { write_file(path, std::as_bytes(std::span(text))); }

/// For files that belong together: none enters `folder` until `write` has put all into a draft folder, and `approve`
/// has seen where each will go. Errors name the file.
void replace_files_in(const Path& folder, const std::function<void(const Path& draft)>& write,
                      const std::function<void(const Path& file)>& approve);

/// Waits for the draft that another thread is writing, and lets no other begin. For a process that is about to end.
void stop_writing_files();

}  // namespace passlens
