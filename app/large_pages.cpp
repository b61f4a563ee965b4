// Most of the time on a large model goes to the first touch of fresh memory, and large pages make far fewer of those.

#include <mimalloc.h>

namespace {

[[maybe_unused]] const bool has_asked = (mi_option_set_enabled_default(mi_option_large_os_pages, true), true);

}  // namespace
