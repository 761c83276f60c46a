// A transform says what could change in a case. It knows neither the oracle nor the search.
#pragma once

#include "kernel/case/observations.h"
#include "kernel/case/signature.h"
#include "kernel/edit/edit.h"

namespace cureduce::transforms {

class Syntax;
struct PtxSubject;

/// What is known of a case in either language.
struct CaseSubject {
  const Case& kernelCase;
  const Signature& signature;
  const Observations& observations;
};

/// A case in CUDA C++.
struct Subject : CaseSubject {
  const Syntax& syntax;
  const std::vector<Finding>& findings;
};

/// The search takes the phases in this order, and goes back whenever one has shrunk the case.
enum class Phase {
  /// Removes a finding, and may grow the case.
  Repair,
  /// Big steps that keep the wrong element's value. Edits are tried one by one, best first.
  Focus,
  /// Removes statements and declarations.
  Coarse,
  /// Shrinks expressions, types, launch and data.
  Fine,
  /// May grow the case; it stays only if the other phases then get below where it started.
  Grow,
  /// Removes tokens without knowing the syntax, once nothing else helps.
  Last,
  /// Changes values at random; it stays only if the other phases then remove tokens.
  Vary,
  /// Changes no size: names and layout. Runs once.
  Polish,
  /// No part of the search: keeps the meaning, and may make the bug vanish.
  Twin,
  /// No part of the search: may change the meaning, so that a wrong value shows without its mark.
  Witness,
};

using Edits = std::vector<Edit>;

/// Each edit stands alone, and should leave a case that compiles; the search also tries many at
/// once. Of those that conflict, the better comes first. The order must not depend on addresses.
using Propose = Edits(const Subject& subject);
using ProposeForPtx = Edits(const PtxSubject& subject);
using ProposeForAny = Edits(const CaseSubject& subject);

/// What `edit(context, node)` gives for each of the nodes, where it gives anything.
Edits editEach(const auto& nodes, auto edit, const auto& context) {
  Edits edits;
  for (const auto* node : nodes)
    if (std::optional<Edit> made = edit(context, *node))
      edits.push_back(std::move(*made));
  return edits;
}

struct Transform {
  std::string_view name;
  Phase phase;
  std::variant<Propose*, ProposeForPtx*, ProposeForAny*> function;
  /// Roughly the share of its edits that the oracle keeps. The search starts from this.
  double chance = 0.5;

  /// None where it is for the other language.
  template <class OwnSubject>
  Edits propose(const OwnSubject& subject) const {
    if (const auto* own = std::get_if<Edits (*)(const OwnSubject&)>(&function))
      return (*own)(subject);
    const auto* general = std::get_if<ProposeForAny*>(&function);
    return general != nullptr ? (*general)(subject) : Edits{};
  }
};

/// Within a phase, the most promising first.
const std::vector<Transform>& allTransforms();

} // namespace cureduce::transforms
