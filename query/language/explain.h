#pragma once

#include "query/language/executor/runner.h"

namespace hopyard {

/// A row for each step of the plan, with the profile's figures if there is one.
Table explain(const plan::Chain& chain, const Backend& backend, const Profile* profile);

}  // namespace hopyard
