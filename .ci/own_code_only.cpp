// A Clang plugin that keeps clang-tidy's checks from walking system headers.
// Their warnings are hidden anyway, and walking MLIR's takes most of the time.

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace {

class ScopeLimiter : public ASTConsumer {
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *decl : group)
      if (!decl->getASTContext().getSourceManager().isInSystemHeader(
              decl->getLocation()) &&
          decl->getLexicalDeclContext()->isTranslationUnit())
        own.push_back(decl);
    return true;
  }
  void HandleTranslationUnit(ASTContext &context) override {
    context.setTraversalScope(own);
  }

  std::vector<Decl *> own;
};

class OwnCodeOnly : public PluginASTAction {
  std::unique_ptr<ASTConsumer>
  CreateASTConsumer(CompilerInstance & /*compiler*/,
                    StringRef /*file*/) override {
    return std::make_unique<ScopeLimiter>();
  }
  bool ParseArgs(const CompilerInstance & /*compiler*/,
                 const std::vector<std::string> & /*arguments*/) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<OwnCodeOnly>
    kRegistration("own-code-only", "Skips system headers");

} // namespace
