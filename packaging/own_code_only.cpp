// A plug-in for clang-tidy that keeps its checks out of system headers. They report nothing there anyway, and walking
// Qt and the standard library is three quarters of their time.

#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

namespace {

using clang::ast_matchers::MatchFinder;
using namespace clang::tidy;

class OwnCodeOnly : public ClangTidyCheck {
 public:
  using ClangTidyCheck::ClangTidyCheck;

  void registerMatchers(MatchFinder* finder) override {
    finder->addMatcher(clang::ast_matchers::translationUnitDecl(), this);
  }

  /// The translation unit is matched before anything in it is visited.
  void check(const MatchFinder::MatchResult& result) override {
    const clang::SourceManager& sources = *result.SourceManager;
    std::vector<clang::Decl*> own;
    for (clang::Decl* declaration : result.Context->getTranslationUnitDecl()->noload_decls()) {
      const clang::SourceLocation place = declaration->getLocation();
      if (place.isValid() && !sources.isInSystemHeader(sources.getExpansionLoc(place))) own.push_back(declaration);
    }
    result.Context->setTraversalScope(own);
  }
};

class Module : public ClangTidyModule {
  void addCheckFactories(ClangTidyCheckFactories& factories) override {
    factories.registerCheck<OwnCodeOnly>("own-code-only");
  }
};

const ClangTidyModuleRegistry::Add<Module> registration("own-code-only", "Leaves system headers out.");

}  // namespace
