#pragma once

#include "core/formats/files.h"
#include "core/passes/rule.h"

namespace passlens {

/// The rules of one Lua file or plug-in, and where in the pipeline they run.
struct UserRules {
  enum class Place : std::uint8_t {
    last,    ///< In a phase of their own, at the end.
    before,  ///< In a phase of their own, before `phase`.
    inside,  ///< As the last passes of `phase`.
    after,
  };

  std::vector<Rule> rules;
  Place place = Place::last;
  std::string phase = {};
};

/// By its suffix. Any other file of rules is Lua.
bool is_plugin(const Path& path);

/// A file given with `--passes`, read once.
class RuleFile {
 public:
  explicit RuleFile(Path path);
  /// A script that is not on disk.
  RuleFile(Path name, std::string text) : path_(std::move(name)), text_(std::move(text)) {}

  const Path& path() const { return path_; }
  /// A script's text.
  const std::string& text() const { return text_; }

  /// Runs the file afresh, so that nothing which a script remembers carries over from another run.
  UserRules load() const;

 private:
  Path path_;
  std::string text_;
};

/// Adds the files' rules. Each rule is a pass named after its file, so an earlier rule goes before a later one.
Pipeline with_user_rules(Pipeline pipeline, std::span<const RuleFile> files);

}  // namespace passlens
