#pragma once

#include <filesystem>
#include <fstream>
#include <span>
#include <string>

namespace passlens {

using Path = std::filesystem::path;

/// Text is UTF-8 everywhere, whatever the system uses for paths.
std::string to_string(const Path& path);
Path path_from(std::string_view text);
/// With its dot, in lower case.
std::string suffix_of(const Path& path);

/// These three throw an Error that gives the cause, and leave it to the caller to name the file.
std::ifstream open_to_read(const Path& path);
std::string read_file(const Path& path);
/// All or nothing: whatever was at `path` stays until the new file is complete.
void write_file(const Path& path, std::span<const std::byte> bytes);
inline void write_file(const Path& path, std::string_view text) { write_file(path, std::as_bytes(std::span(text))); }

/// Without the byte-order mark that some editors put first.
std::string_view without_bom(std::string_view text);

}  // namespace passlens
