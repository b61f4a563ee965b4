#include "core/scripting/rule_file.h"

#include <fmt/ranges.h>

#include <set>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include "core/passes/pipelines.h"
#include "core/scripting/lua_rules.h"

namespace passlens {
namespace {

/// A plug-in is never unloaded: steps keep pointing at its names.
void* find_symbol(const Path& library, const char* name) {
#ifdef _WIN32
  const HMODULE handle = LoadLibraryW(absolute(library).c_str());
  if (handle == nullptr)
    fail("it cannot be loaded: {}", std::system_category().message(static_cast<int>(GetLastError())));
  void* const symbol = reinterpret_cast<void*>(GetProcAddress(handle, name));
#else
  void* const handle = dlopen(absolute(library).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) fail("it cannot be loaded: {}", dlerror());
  void* const symbol = dlsym(handle, name);
#endif
  require(symbol != nullptr, "it is not a passlens plug-in: it has no PASSLENS_PLUGIN");
  return symbol;
}

UserRules load_plugin(const Path& library) {
  const std::string_view version =
      reinterpret_cast<const char* (*)()>(find_symbol(library, "passlens_plugin_version"))();
  require(version == PASSLENS_VERSION, "it was built against passlens {}, and this is {}: build it again", version,
          PASSLENS_VERSION);
  UserRules user_rules;
  reinterpret_cast<void (*)(UserRules&)>(find_symbol(library, "passlens_plugin_rules"))(user_rules);
  return user_rules;
}

void require_known_phase(std::string_view name) {
  std::set<std::string_view> known;
  for (const std::string& pipeline : pipeline_names()) {
    for (const Phase& phase : builtin_pipeline(pipeline)) known.insert(phase.name);
  }
  require(known.contains(name), "there is no phase called '{}'; the phases are {}", name, fmt::join(known, ", "));
}

}  // namespace

RuleFile::RuleFile(Path path) : path_(std::move(path)) {
  concerning(to_string(path_), [&] {
    open_to_read(path_);
    if (!is_plugin(path_)) text_ = read_utf8(path_);
  });
}

bool is_plugin(const Path& path) {
  const std::string suffix = suffix_of(path);
  return suffix == ".so" || suffix == ".dll" || suffix == ".dylib";
}

UserRules RuleFile::load() const {
  const std::string name = to_string(path_);
  UserRules loaded =
      is_plugin(path_) ? concerning(name, [&] { return load_plugin(path_); }) : lua::load_rules(name, text_);
  concerning(name, [&] {
    require(!loaded.rules.empty(), "it defines no rule");
    if (loaded.place != UserRules::Place::last) require_known_phase(loaded.phase);
  });
  return loaded;
}

Pipeline with_user_rules(Pipeline pipeline, std::span<const RuleFile> files) {
  using Place = UserRules::Place;
  constexpr std::string_view own_phase = "user rules";
  Phase last{own_phase, Phase::Strategy::restart, {}};
  for (const RuleFile& file : files) {
    const UserRules loaded = file.load();
    auto phase = std::ranges::find(pipeline, loaded.phase, &Phase::name);
    if (phase != pipeline.end() && loaded.place != Place::inside) {
      // Rules need types, so nothing goes before the first phase, which infers them.
      const bool goes_after = loaded.place == Place::after || phase == pipeline.begin();
      phase = std::find_if(phase + (goes_after ? 1 : 0), pipeline.end(),
                           [&](const Phase& other) { return other.name != own_phase; });
      phase = pipeline.insert(phase, {own_phase, Phase::Strategy::restart, {}});
    }
    for (const Rule& rule : loaded.rules) {
      (phase != pipeline.end() ? *phase : last)
          .passes.push_back({intern(to_string(file.path().filename())), {rule}, Pass::Switch::each_rule});
    }
  }
  if (!last.passes.empty()) pipeline.push_back(std::move(last));
  return pipeline;
}

}  // namespace passlens
