#pragma once

#include "python/module/interrupt.h"

namespace hopyard::python {

nb::object to_python(Layers layers);
nb::object to_python(Subgraph subgraph);
nb::object to_python(const Negatives& negatives);
nb::object to_python(Walks walks);
nb::object to_python(Result result);

Params read_params(nb::handle params, std::vector<nb::object>& keep);
std::optional<std::uint64_t> read_seed(nb::handle seed);

/// Gives run(params, seed, interrupt), which must let go of the GIL.
nb::object run_query(nb::handle params, nb::handle seed, nb::handle timeout, nb::handle cancel,
                     auto run) {
  std::vector<nb::object> keep;
  const Params bound = read_params(params, keep);
  const std::optional<std::uint64_t> given = read_seed(seed);
  return to_python(Stopper(timeout, cancel).run([&](const Interrupt& interrupt) {
    return run(bound, given, interrupt);
  }));
}

}  // namespace hopyard::python
