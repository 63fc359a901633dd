// The private calls that hopyard.ray is built on.
#include <hopyard/shards.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/vector.h>

#include "python/module/arrays.h"
#include "python/module/interrupt.h"
#include "python/module/sources.h"

namespace hopyard::python {
namespace {

using detail::RowSplitter;

std::string_view view(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::list to_bytes(const std::vector<std::string>& messages) {
  nb::list all;
  for (const std::string& own : messages) all.append(nb::bytes(own.data(), own.size()));
  return all;
}

// Any thread may call it, and drop it.
detail::Exchange exchange_through(nb::object callable) {
  const std::shared_ptr<nb::object> held(new nb::object(std::move(callable)), [](nb::object* own) {
    const nb::gil_scoped_acquire gil;
    delete own;
  });
  return [held](const std::vector<std::string>& requests) {
    const nb::gil_scoped_acquire gil;
    std::vector<std::string> replies;
    for (const nb::handle own : (*held)(to_bytes(requests))) {
      replies.emplace_back(view(nb::cast<nb::bytes>(own)));
    }
    return replies;
  };
}

void load_shard(Database& db, std::size_t shard, std::size_t shards, const std::string& type,
                bool creates, const nb::callable& next) {
  const auto next_rows = [&]() -> std::optional<detail::SplitRows> {
    const nb::gil_scoped_acquire gil;
    const nb::object rows = next();
    if (rows.is_none()) return std::nullopt;
    return detail::SplitRows{std::string(view(nb::cast<nb::bytes>(rows[0]))),
                             nb::cast<std::int64_t>(rows[1])};
  };
  without_gil([&] { detail::load_shard(db, {shard, shards}, type, creates, next_rows); });
}

}  // namespace

void bind_shards(nb::module_& module) {
  nb::class_<RowSplitter>(module, "_RowSplitter")
      .def("__init__",
           [](RowSplitter* self, const Snapshot& blueprint, bool of_edges, const std::string& type,
              nb::handle path, std::size_t shards, const nb::kwargs& options) {
             new (self) RowSplitter(blueprint.schema(),
                                    {of_edges ? Import::Of::edges : Import::Of::nodes, type,
                                     read_path(path), read_options(options)},
                                    shards);
           })
      .def("next",
           [](RowSplitter& self) { return to_bytes(without_gil([&] { return self.next(); })); })
      .def_prop_ro("report", [](const RowSplitter& self) { return self.rows().report(); })
      .def_prop_ro("label_names",
                   [](const RowSplitter& self) { return to_list(self.rows().label_names()); });
  module.def("_list_files", [](nb::handle source) {
    std::vector<nb::object> keep;
    const Source read = read_source(source, keep);
    const auto* files = std::get_if<Files>(&read.content());
    if (files == nullptr) refuse("shards load from files, which each machine reads for itself");
    return to_bytes(detail::files_of(*files));
  });
  module.def("_load_shard", load_shard);
  module.def("_create_shard", [](Database& db, const Snapshot& blueprint) {
    without_gil([&] { detail::create_shard(db, blueprint.schema()); });
  });
  module.def("_answer_shard", [](const Snapshot& graph, const nb::bytes& request) {
    const std::string reply =
        without_gil([&, own = view(request)] { return detail::answer_shard(graph, own); });
    return nb::bytes(reply.data(), reply.size());
  });
  module.def("_sharded_snapshot", [](const Snapshot& blueprint, std::size_t shards,
                                     const std::map<std::string, std::size_t>& counts,
                                     const std::map<std::string, std::vector<std::string>>& labels,
                                     nb::object exchange) {
    return detail::sharded_snapshot({blueprint,
                                     shards,
                                     {counts.begin(), counts.end()},
                                     {labels.begin(), labels.end()},
                                     exchange_through(std::move(exchange))});
  });
}

}  // namespace hopyard::python
