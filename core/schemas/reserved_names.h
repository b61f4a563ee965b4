#pragma once

// The name of a TFLite op is a macro on macOS.
#include <climits>
#undef ARG_MAX
