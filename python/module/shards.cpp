// The private calls that hopyard.ray is built on.
#include <hopyard/shards.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/vector.h>

#include "python/module/arrays.h"
#include "python/module/interrupt.h"
#include "python/module/sources.h"

namespace hopyard::python {
namespace {

using detail::RowSplitter;

// Any thread may drop it.
std::shared_ptr<nb::object> hold(nb::handle object) {
  return {new nb::object(nb::borrow(object)), [](nb::object* own) {
            const nb::gil_scoped_acquire gil;
            delete own;
          }};
}

// Messages are NumPy arrays, which Ray hands over without a copy.
using Message = nb::ndarray<nb::numpy, const std::uint8_t, nb::ndim<1>, nb::c_contig>;

Bytes from_message(nb::handle given) {
  const auto message = nb::cast<Message>(given, /*convert=*/false);
  return Bytes(std::as_bytes(std::span(message.data(), message.size())), hold(given));
}

nb::object to_message(const Bytes& bytes) {
  if (bytes.empty()) return nb::none();
  const nb::capsule owner(new Bytes(bytes),
                          [](void* own) noexcept { delete static_cast<Bytes*>(own); });
  return nb::cast(Message(bytes.as<std::uint8_t>().data(), {bytes.size()}, owner));
}

nb::list to_messages(const std::vector<Bytes>& messages) {
  nb::list all;
  for (const Bytes& own : messages) all.append(to_message(own));
  return all;
}

detail::Exchange exchange_through(nb::handle callable) {
  return [held = hold(callable)](const std::vector<Bytes>& requests) {
    const nb::gil_scoped_acquire gil;
    std::vector<Bytes> replies;
    for (const nb::handle own : (*held)(to_messages(requests))) {
      replies.push_back(own.is_none() ? Bytes() : from_message(own));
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
    return detail::SplitRows{from_message(rows[0]), nb::cast<std::int64_t>(rows[1])};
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
           [](RowSplitter& self) { return to_messages(without_gil([&] { return self.next(); })); })
      .def_prop_ro("report", [](const RowSplitter& self) { return self.rows().report(); })
      .def_prop_ro("label_names",
                   [](const RowSplitter& self) { return to_list(self.rows().label_names()); });
  module.def("_list_files", [](nb::handle source) {
    std::vector<nb::object> keep;
    const Source read = read_source(source, keep);
    const auto* files = std::get_if<Files>(&read.content());
    if (files == nullptr) refuse("shards load from files, which each machine reads for itself");
    nb::list paths;
    for (const std::string& own : detail::files_of(*files))
      paths.append(nb::bytes(own.data(), own.size()));
    return paths;
  });
  module.def("_load_shard", load_shard);
  module.def("_create_shard", [](Database& db, const Snapshot& blueprint) {
    without_gil([&] { detail::create_shard(db, blueprint.schema()); });
  });
  module.def("_answer_shard", [](const Snapshot& graph, nb::handle request) {
    const Bytes asked = from_message(request);
    return to_message(without_gil([&] { return detail::answer_shard(graph, asked); }));
  });
  module.def("_sharded_snapshot", [](const Snapshot& blueprint, std::size_t shards,
                                     const std::map<std::string, std::size_t>& counts,
                                     const std::map<std::string, std::vector<std::string>>& labels,
                                     nb::handle exchange) {
    return detail::sharded_snapshot({blueprint,
                                     shards,
                                     {counts.begin(), counts.end()},
                                     {labels.begin(), labels.end()},
                                     exchange_through(exchange)});
  });
}

}  // namespace hopyard::python
