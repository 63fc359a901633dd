#include <hopyard/output.h>
#include <nanobind/stl/vector.h>

#include "python/module/interrupt.h"
#include "python/module/samples.h"
#include "python/module/sources.h"

namespace hopyard::python {
namespace {

template <auto Method>
ImportReport import_rows(Database& db, std::string_view type, nb::handle source,
                         nb::handle progress, nb::handle timeout, nb::handle cancel,
                         const nb::kwargs& keywords) {
  const ImportOptions options = read_options(keywords);
  std::vector<nb::object> keep;
  const Source rows = read_source(source, keep);
  return Stopper(timeout, cancel, progress).without_gil([&](const Interrupt& interrupt) {
    return (db.*Method)(type, rows, options, interrupt);
  });
}

nb::object execute(Database& db, std::string_view text, nb::handle params, nb::handle seed,
                   nb::handle timeout, nb::handle cancel) {
  return run_query(
      params, seed, timeout, cancel, [&](const auto& bound, auto given, const auto& interrupt) {
        return without_gil([&] { return db.execute(text, bound, given, {}, interrupt); });
      });
}

// Makes a snapshot with make(options).
template <class Make>
nb::object on_device(nb::handle device, nb::handle device_memory, Make make) {
  // As text, so that a torch.device serves too.
  const SnapshotOptions options{
      nb::str(device).c_str(),
      argument<std::optional<std::size_t>>(device_memory, "device_memory", "a number of bytes")};
  nb::object snapshot = nb::cast(without_gil([&] { return make(options); }));
  if (options.device_memory) snapshot.attr("_device_memory") = device_memory;  // For a pickle.
  return snapshot;
}

nb::object snapshot(const Database& db, nb::handle device, nb::handle device_memory,
                    const std::optional<std::vector<std::string>>& attributes) {
  return on_device(device, device_memory, [&](SnapshotOptions options) {
    options.attributes = attributes;
    return db.snapshot(options);
  });
}

nb::object open_handle(const nb::bytes& handle, nb::handle device, nb::handle device_memory) {
  const std::string_view text(handle.c_str(), handle.size());
  return on_device(device, device_memory,
                   [&](const SnapshotOptions& options) { return open_snapshot(text, options); });
}

std::uint64_t backup(const Database& db, nb::handle path) {
  const std::string folder = read_path(path);
  return until_interrupted([&] { return db.backup(folder); });
}

std::string describe(const Database& db) {
  try {
    const Snapshot graph = without_gil([&] { return db.snapshot(); });
    return "Database(latest=" + repr_of(nb::cast(graph)) + ")";
  } catch (const Error& error) {
    return "<Database: " + printable(error.what()) + ">";
  }
}

Database open(nb::handle path, bool read_only, std::optional<std::size_t> memory_limit) {
  const std::string folder = read_path(path);
  return without_gil([&] { return Database::open(folder, {read_only, memory_limit}); });
}

}  // namespace

void bind_database(nb::module_& module) {
  const auto released = nb::call_guard<ReleasedGil>();
  nb::class_<CheckReport>(module, "CheckReport", "What Database.check found.")
      .def_ro("version", &CheckReport::version, "The version that was read.")
      .def_ro("read_store", &CheckReport::read_store,
              "False beside a writer in another process, where only snapshot files can be read.")
      .def_ro("rebuilt", &CheckReport::rebuilt, "The snapshot files that were damaged.")
      .def("__repr__", [](const CheckReport& report) {
        return nb::str("CheckReport(version={}, read_store={}, rebuilt={})")
            .format(report.version, report.read_store, report.rebuilt);
      });
  nb::class_<Progress>(module, "Progress", "How far an import has come.")
      .def_ro("stage", &Progress::stage, "receiving, inferring, reading, storing or indexing.")
      .def_ro("rows", &Progress::rows,
              "Those that the stage has dealt with; bytes while receiving.")
      .def_ro("fraction", &Progress::fraction, "Of the stage, or None if its size is unknown.")
      .def_ro("seconds", &Progress::seconds, "Since the stage began.")
      .def("__repr__", [](const Progress& own) {
        return nb::str("Progress(stage={!r}, rows={}, fraction={}, seconds={:.2f})")
            .format(own.stage, own.rows, own.fraction, own.seconds);
      });
  nb::class_<Database> database(module, "Database",
                                "A database folder. One process writes; any number read.");
  bind_transaction(module, database);
  database
      .def("execute", execute, "text"_a, "params"_a = nb::none(), "seed"_a = nb::none(),
           nb::kw_only(), "timeout"_a = nb::none(), "cancel"_a = nb::none(),
           "Runs statements, and returns the last one's answer. Outside BEGIN, each commits.")
      .def_prop_ro(
          "in_transaction",
          [](const Database& db) { return without_gil([&] { return db.in_transaction(); }); },
          "Whether this thread has run a BEGIN that has not ended.")
      .def(
          "import_nodes", import_rows<&Database::import_nodes>, "type"_a, "source"_a, nb::kw_only(),
          "progress"_a = nb::none(), "timeout"_a = nb::none(), "cancel"_a = nb::none(), "options"_a,
          "Adds nodes, atomically and durably. An id that exists has the given columns updated.\n\n"
          "A missing type is created from the source.")
      .def("import_edges", import_rows<&Database::import_edges>, "type"_a, "source"_a,
           nb::kw_only(), "progress"_a = nb::none(), "timeout"_a = nb::none(),
           "cancel"_a = nb::none(), "options"_a,
           "Adds edges, atomically and durably. Missing types are created from the source.")
      .def("snapshot", snapshot, "device"_a = "cpu", "device_memory"_a = nb::none(), nb::kw_only(),
           "attributes"_a = nb::none(),
           "The latest version, on \"cpu\", \"cuda\" or \"cuda:N\".\n\n"
           "From a server, attributes names the columns that come with each result.")
      .def(
          "compact", [](Database& db) { until_interrupted([&] { return db.compact(), 0; }); },
          "Folds all commits into the base, and gives back the space of what they deleted.")
      .def("check", &Database::check, released,
           "Reads all stored data. Rebuilds damaged snapshot files, or raises CorruptError.")
      .def("backup", backup, "path"_a,
           "Writes the latest version as a new database, and returns that version.")
      .def("close", &Database::close, released, "Releases the write lock. Snapshots stay valid.")
      .def("__repr__", describe)
      .def("__enter__", [](nb::handle self) { return nb::borrow(self); })
      .def("__exit__", [](Database& db, const nb::args&) { without_gil([&] { db.close(); }); });
  module.def("_open_handle", open_handle, "handle"_a, "device"_a, "device_memory"_a.none());
  module.def(
      "open", open, "path"_a, nb::kw_only(), "read_only"_a = false, "memory_limit"_a = nb::none(),
      "Opens a database, and creates it if it is absent and not read_only.\n\n"
      "memory_limit is the most bytes that one result may take, and that imports work within.");
}

}  // namespace hopyard::python
