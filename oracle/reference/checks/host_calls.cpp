// Reports each call of a host function that a thread gets to.

#include "frontend/dialect/host_calls.h"
#include "oracle/reference/checks/checks.h"

namespace cureduce::checks {

void checkHostCalls(Instrumenter& instrumenter, const Compile& compile) {
  const clang::ASTContext& ast = instrumenter.ast();
  for (const frontend::HostCall& call :
       frontend::hostCallsOf(instrumenter.kernel().declaration, compile)) {
    Fault fault{.kind = FindingKind::HostCall,
                .wording =
                    fmt::format("`{}` is a host function, so nvcc does not compile this call "
                                "for the device",
                                call.callee->getQualifiedNameAsString()),
                .location = locationOf(ast, call.site->getExprLoc())};
    if (const Related declaration = instrumenter.declarationOf(*call.callee);
        declaration.location.line != 0)
      fault.related.push_back(declaration);
    for (const UserFunction& function : instrumenter.functions())
      if (&function.declaration == call.caller)
        if (const auto code = instructionsOf(ast, call.site->getSourceRange(), function.ir);
            !code.empty())
          instrumenter.report(*code.front(), fault);
  }
}

} // namespace cureduce::checks
