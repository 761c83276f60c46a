// What a worker does with a case that depends on the language of its source.
#pragma once

#include "workers/protocol.h"

namespace cureduce {

/// Each keeps its last parse, since the search asks about one case again and again.
class Language {
public:
  virtual ~Language() = default;

  virtual Case stepZero(PrepareRequest request) = 0;
  virtual Signature signatureOf(const Case& kernelCase) = 0;
  /// The source's tokens without the names that its author chose, one on each line.
  virtual std::string normalFormOf(const Case& kernelCase) = 0;
  virtual Analysis analyse(const AnalyseRequest& request) = 0;
  /// Its PTX without checks, with the source's lines.
  virtual Module plainModuleOf(const Case& kernelCase) = 0;
  virtual std::vector<Proposal> propose(const ProposalQuery& query) = 0;
  /// For the first of the findings.
  virtual std::vector<Repair> repairsOf(const RepairRequest& request) = 0;
};

std::unique_ptr<Language> cudaLanguage(const Toolkit& toolkit);
std::unique_ptr<Language> ptxLanguage(const Toolkit& toolkit);

} // namespace cureduce
