#pragma once

#include <map>
#include <optional>
#include <set>

#include "core/eval/loop_limits.h"
#include "core/eval/made_inputs.h"
#include "core/formats/files.h"
#include "core/passes/knobs.h"
#include "core/passes/pipeline_edits.h"

namespace passlens {

/// What to open, and what to feed it.
struct ModelOptions {
  /// Throws if `output` is one of the files that are read.
  void refuse_to_overwrite(const Path& output, std::vector<Path> other_sources) const;
  /// The same, with every input taken from this `.npz` file.
  ModelOptions fed_from(const Path& inputs) const;
  bool gives_inputs() const { return !inputs_file.empty() || !input_files.empty() || !made_inputs.empty(); }

  Path file;
  std::vector<std::string> outputs = {};
  std::map<std::string, Ints> input_shapes = {};
  Path inputs_file = {};                         ///< An `.npz` file.
  std::map<std::string, Path> input_files = {};  ///< `.npy` files, which go before the `.npz` file.
  std::optional<std::uint64_t> seed = {};        ///< For the inputs that are not given.
  Int iteration_cap = default_iteration_cap;
  std::map<std::string, MadeInput> made_inputs = {};  ///< They go before any file.
};

/// What to run on it.
struct PipelineOptions {
  struct Application {
    std::string rule;
    std::string node;  ///< Its label, or its name.
  };

  /// Drops the skips and the steps by hand from this number on, as any change before them must: it numbers the later
  /// steps anew. False if there were none.
  bool forget_steps_from(int number);

  std::string name = {};  ///< Empty for the model's default.
  Knobs knobs = {};
  std::multiset<int> skipped_steps = {};
  std::vector<Path> rule_files = {};  ///< Lua scripts and plug-ins.
  PipelineEdits edits = {};
  std::map<int, Application> hand_steps = {};   ///< By the number that each is to have.
  std::map<Path, std::string> rule_texts = {};  ///< For those `rule_files` that are not read from disk.
};

}  // namespace passlens
