// Prepared queries and their batches.
#include "python/module/samples.h"

namespace hopyard::python {
namespace {

struct PyBatches {
  Batches batches;
  bool is_running = false;
};

nb::object run(const Query& query, nb::handle params, nb::handle seed, nb::handle timeout,
               nb::handle cancel) {
  return run_query(params, seed, timeout, cancel, [&](const auto&... given) {
    return without_gil([&] { return query.run(given...); });
  });
}

PyBatches batches(const Query& query, nb::handle params, nb::handle prefetch, nb::handle rank,
                  nb::handle world_size, nb::handle drop_last, nb::handle start, nb::handle seed) {
  std::vector<nb::object> keep;
  const Params bound = read_params(params, keep);
  const auto count = [](nb::handle value, std::string_view name) {
    return argument<std::size_t>(value, name, "a count");
  };
  const BatchOptions options{count(prefetch, "prefetch"),     count(rank, "rank"),
                             count(world_size, "world_size"), read_flag(drop_last, "drop_last"),
                             count(start, "start"),           read_seed(seed)};
  return {Stopper(nb::none(), nb::none()).without_gil([&](const Interrupt& interrupt) {
    return query.batches(bound, options, interrupt);
  })};
}

nb::object next(PyBatches& self) {
  if (self.is_running) throw Error(ErrorCode::state, "another thread is taking a batch");
  self.is_running = true;
  const std::unique_ptr<bool, void (*)(bool*)> done(&self.is_running,
                                                    [](bool* own) { *own = false; });
  std::optional<Result> batch =
      Stopper(nb::none(), nb::none()).without_gil([&](const Interrupt& interrupt) {
        return self.batches.next(interrupt);
      });
  if (!batch) throw nb::stop_iteration();
  return to_python(*std::move(batch));
}

}  // namespace

void bind_query(nb::module_& module) {
  nb::class_<PyBatches>(module, "Batches", "One pass over the batches of a query.")
      .def("__iter__", [](nb::handle self) { return nb::borrow(self); })
      .def("__next__", next)
      .def(
          "__repr__",
          [](const PyBatches& self) {
            return nb::str("Batches({}, seed={})").format(self.batches.size(), self.batches.seed());
          })
      .def("__len__", [](const PyBatches& self) { return self.batches.size(); })
      .def_prop_ro(
          "seed", [](const PyBatches& self) { return self.batches.seed(); }, "Replays the pass.");

  const BatchOptions defaults;
  nb::class_<Query>(module, "Query", "A chain that is parsed and planned for one snapshot.")
      .def("run", run, "params"_a = nb::none(), "seed"_a = nb::none(), nb::kw_only(),
           "timeout"_a = nb::none(), "cancel"_a = nb::none(), "Runs the chain.")
      .def("batches", batches, "params"_a = nb::none(), nb::kw_only(),
           "prefetch"_a = defaults.prefetch, "rank"_a = defaults.rank,
           "world_size"_a = defaults.world_size, "drop_last"_a = defaults.drop_last,
           "start"_a = defaults.start, "seed"_a = nb::none(),
           "One epoch: a Result for each batch of the rows that reach the chain's batch(n).");
}

}  // namespace hopyard::python
