#pragma once

#include "core/debugger/options.h"

// Options as the command line spells them, so that a script can run what the window ran.
namespace passlens {

/// Each word is quoted for the shell if it must be.
std::string to_command(const std::vector<std::string>& words);

/// The file, and the options that say what to feed it.
std::vector<std::string> model_words(const ModelOptions& model);

/// The words of `passlens-cli check`.
std::vector<std::string> check_command(const ModelOptions& model, const PipelineOptions& pipeline);

}  // namespace passlens
