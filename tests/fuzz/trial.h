#pragma once

#include "core/debugger/model.h"
#include "tests/support/scratch.h"

// What a user does with a file that has opened. An Error is a proper answer to any of it, and nothing else is.
namespace passlens::fuzz {

/// Keeps each trial small, so that whatever takes long or takes much memory has escaped a limit.
void lower_limits();

/// False if `work` was refused. Any other exception passes through, and so does a refusal that says nothing.
bool attempt(const std::function<void()>& work);

/// Infers, prints and evaluates. False if there are no values.
bool evaluate(const Model& model);
/// Compiles, checks, steps through, records and exports. Any number for `choice` picks a pipeline.
void compile(const Model& model, std::size_t choice, const test::Scratch& scratch);

}  // namespace passlens::fuzz
