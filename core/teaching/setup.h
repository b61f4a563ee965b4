#pragma once

#include "core/debugger/options.h"

namespace passlens::teaching {

/// The name under which a student's rules run.
inline constexpr std::string_view own_rules = "yours.lua";

/// A line `key: value` of a lesson or an exercise.
struct Setting {
  /// An error if the line has no colon.
  explicit Setting(std::string_view line);

  /// The value, taken apart at commas.
  std::vector<std::string> items() const;

  std::string key;
  std::string value;
};

std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// A model, and what runs on it.
struct Setup {
  static constexpr std::string_view keys = "model, inputs, range, pipeline, off and rules";

  /// Files are looked for in `folder`. False if the key is not one of a setup.
  bool take(const Setting& setting, const Path& folder);

  bool runs_own_rules() const;
  /// `own_text` is the student's Lua.
  PipelineOptions pipeline_with(std::string_view own_text) const;

  ModelOptions model;
  PipelineOptions pipeline;
};

/// An error unless there is such a file.
Path file_in(const Path& folder, std::string_view name);
/// Without a byte-order mark or carriage returns. Errors name the file.
std::string read_text(const Path& file);
/// The file called `model` in a folder, whatever its suffix, or nothing.
Path model_in(const Path& folder);
/// In order, and without hidden files. Empty if it is not a folder.
std::vector<Path> entries_of(const Path& folder);

}  // namespace passlens::teaching
