#pragma once

// All that a C++ plug-in needs. It defines its rules with `PASSLENS_PLUGIN(plugin) { plugin.rules.push_back(…); }`.

#include "core/dialects/canon.h"
#include "core/dialects/tf.h"
#include "core/dialects/tfl.h"
#include "core/kernels/elementwise.h"
#include "core/passes/rules/matching.h"
#include "core/scripting/rule_file.h"

#ifdef _WIN32
#define PASSLENS_EXPORT extern "C" __declspec(dllexport)
#else
#define PASSLENS_EXPORT extern "C" __attribute__((visibility("default")))
#endif

#define PASSLENS_PLUGIN(user_rules)                                                  \
  PASSLENS_EXPORT const char* passlens_plugin_version() { return PASSLENS_VERSION; } \
  PASSLENS_EXPORT void passlens_plugin_rules(passlens::UserRules&(user_rules))
