#pragma once

#include "tests/support/scratch.h"

namespace passlens::test {

/// What `passlens-cli run` complains of, given a small stack, 2 GiB and 20 seconds of the processor. It is "it runs" if
/// all went well, and "it crashed" if it was stopped. Sanitizers need more, so under them only the time is capped.
std::string complaint_under_caps(const Path& model, const std::vector<std::string>& arguments = {});

}  // namespace passlens::test

/// The complaint names the file, and has `part` in it.
#define VERIFY_REFUSES(file, part)                                  \
  do {                                                              \
    const Path refused_file = (file);                               \
    const std::string refusal = complaint_under_caps(refused_file); \
    VERIFY_MENTIONS(refusal, to_string(refused_file.filename()));   \
    VERIFY_MENTIONS(refusal, part);                                 \
  } while (false)
