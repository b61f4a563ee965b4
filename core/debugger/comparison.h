#pragma once

#include "core/debugger/model.h"
#include "core/triage/compare/compare.h"

namespace passlens {

struct ComparisonOptions {
  /// Throws if `output` is one of the files that are read.
  void refuse_to_overwrite(const Path& output) const { model.refuse_to_overwrite(output, {other, saved_file}); }

  /// The file is A. Tensors, shapes and outputs go to whichever of the two models has their names.
  ModelOptions model;
  Path other;            ///< B: a model, or an `.npz` file of tensors that were saved while a device ran A.
  Path saved_file = {};  ///< More such tensors, of either model.
  pairing::Options pairing = {};
};

/// Two open files, and the tensors that came with them.
class Comparison {
 public:
  struct Result {
    pairing::Report report;
    /// Of the model that the saved tensors belong to, against them, if there are two models and such tensors.
    std::optional<pairing::Report> device = {};
    std::size_t device_side = 0;
  };

  explicit Comparison(ComparisonOptions options);

  const ComparisonOptions& options() const { return options_; }
  /// B's is null if it is saved tensors.
  const pairing::Both<std::shared_ptr<const Model>>& models() const { return models_; }

  Result run(const std::vector<pairing::Both<std::string>>& pins, std::stop_token stop = {}) const;

  /// Writes into `folder` each side's region of a pair as a model of its own format, the values that both are fed, and
  /// the command that compares them, which it returns.
  std::string write_reproducer(const pairing::Report& report, const pairing::Pair& chosen, const Path& folder) const;
  /// The words of the command line that compares the same.
  std::vector<std::string> command(const std::vector<pairing::Both<std::string>>& pins) const;

 private:
  void hand_out(NamedTensors tensors);

  ComparisonOptions options_;
  pairing::Both<std::shared_ptr<const Model>> models_;
  pairing::Both<pairing::Given> given_;
  std::vector<std::string> notes_;
};

}  // namespace passlens
