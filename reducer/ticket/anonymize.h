// A result without the user's words.
#pragma once

#include "reducer/result/reproducer.h"
#include "workers/workers.h"

namespace cureduce {

/// Every name that the source declares is replaced, in the source and in the values, and so are the
/// words in its strings. A name stays only where CUDA's own headers need it, such as `x`. The
/// result is then judged again; throws `Negative` where that changes its verdict.
void anonymize(Case& result, Reproducer& reproducer, Workers& workers, const OracleContext& context,
               const Goal& goal);

inline constexpr const char* staysAnonymized =
    "the ticket is anonymised, as the last one was; `ticket --keep-names` undoes that";

} // namespace cureduce
