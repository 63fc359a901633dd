#include <atomic>
#include <mutex>
#include <thread>

#include "python/module/arrays.h"
#include "python/module/elements.h"
#include "python/module/samples.h"
#include "python/module/sources.h"

namespace hopyard::python {
namespace {

// Calls run without the GIL, so Python threads that share one take turns.
struct PyTransaction {
  explicit PyTransaction(Transaction transaction) : transaction(std::move(transaction)) {}

  template <class Work>
  auto run(Work work) {
    const ReleasedGil released;
    if (user == std::this_thread::get_id())
      throw Error(ErrorCode::state, "a table's source cannot use the transaction that reads it");
    const std::lock_guard lock(mutex);
    user = std::this_thread::get_id();
    const std::shared_ptr<void> leave(nullptr, [&](void*) { user = std::thread::id(); });
    return work(transaction);
  }

  Transaction transaction;
  std::mutex mutex;
  std::atomic<std::thread::id> user;
  std::optional<Commit> committed;
};

template <auto Write>
void write_rows(PyTransaction& self, std::string_view type, nb::handle table,
                const nb::kwargs& keywords) {
  const ImportOptions options = read_options(keywords);
  std::vector<nb::object> keep;
  const Source rows = read_source(table, keep);
  self.run([&](Transaction& tx) { (tx.*Write)(type, rows, options); });
}

// Without the padding.
Column real_ids(const Elements& elements, std::string_view key, std::string_view type) {
  if (elements.declaration().name != type) {
    refuse("these are of the type " + repr_of(nb::cast(elements.declaration().name)) + ", not " +
           repr_of(nb::cast(type)));
  }
  const Column ids = elements[key].to_host();
  std::vector<std::int64_t> integers;
  std::vector<std::string_view> strings;
  for (std::size_t row = 0; row < ids.size(); ++row) {
    if (ids.is_null(row)) continue;
    if (ids.type().kind == Kind::string) strings.push_back(ids.string(row));
    if (ids.type().kind != Kind::string) integers.push_back(ids.values<std::int64_t>()[row]);
  }
  return ids.type().kind == Kind::string ? Column(strings) : Column(std::move(integers));
}

void delete_nodes(PyTransaction& self, std::string_view type, nb::handle ids,
                  std::string_view on_missing) {
  ImportOptions options;
  options.set("on_missing", std::string(on_missing));
  const Nodes* nodes = unwrap<Nodes>(ids);
  const Input given = nodes != nullptr ? Input{real_ids(*nodes, "id", type)} : read_values(ids);
  self.run([&](Transaction& tx) { tx.delete_nodes(type, given.column, options.on_missing); });
}

void delete_edges(PyTransaction& self, std::string_view type, nb::handle edges,
                  const nb::kwargs& keywords) {
  const Edges* selected = unwrap<Edges>(edges);
  if (selected == nullptr &&
      (nb::isinstance<nb::dict>(edges) || nb::hasattr(edges, "__arrow_c_stream__"))) {
    return write_rows<&Transaction::delete_edges>(self, type, edges, keywords);
  }
  const ImportOptions options = read_options(keywords);
  const Input ids = selected != nullptr ? Input{real_ids(*selected, "edge_id", type)}
                                        : read_integers(edges, "edges");
  self.run([&](Transaction& tx) { tx.delete_edges(type, {{"edge_id", ids.column}}, options); });
}

Role read_role(const std::optional<std::string>& name) {
  return name ? parse_role(*name) : Role::none;
}

std::uint64_t commit(PyTransaction& self) {
  self.committed = self.run([](Transaction& tx) { return tx.commit(); });
  return self.committed->version;
}

const Commit& committed(const PyTransaction& self) {
  if (!self.committed) throw Error(ErrorCode::state, "the transaction has not been committed");
  return *self.committed;
}

nb::object execute_within(PyTransaction& self, std::string_view text, nb::handle params,
                          nb::handle seed, nb::handle timeout, nb::handle cancel) {
  return run_query(params, seed, timeout, cancel, [&](const auto&... given) {
    return self.run([&](Transaction& tx) { return tx.execute(text, given...); });
  });
}

}  // namespace

void bind_transaction(nb::module_& module, nb::class_<Database>& database) {
  using Name = std::string_view;
  using RoleName = const std::optional<std::string>&;
  nb::class_<PyTransaction>(module, "Transaction",
                            "Changes that become durable and visible together, or not at all.")
      .def("upsert_nodes", write_rows<&Transaction::upsert_nodes>, "type"_a, "table"_a, "options"_a,
           "Adds nodes. An id that exists has the given columns updated.")
      .def("delete_nodes", delete_nodes, "type"_a, "ids"_a, nb::kw_only(), "on_missing"_a = "error",
           "Deletes nodes, given as ids or Nodes, with their edges.")
      .def("add_edges", write_rows<&Transaction::add_edges>, "type"_a, "table"_a, "options"_a,
           "Adds edges. Their ids are in edge_ids after the commit.")
      .def("update_edges", write_rows<&Transaction::update_edges>, "type"_a, "table"_a, "options"_a,
           "Sets columns of the edges that edge_id names, or else src and dst.")
      .def("delete_edges", delete_edges, "type"_a, "edges"_a, "options"_a,
           "Deletes edges, given as edge ids, Edges, or a table with edge_id or with src and dst.")
      .def("execute", execute_within, "text"_a, "params"_a = nb::none(), "seed"_a = nb::none(),
           nb::kw_only(), "timeout"_a = nb::none(), "cancel"_a = nb::none(),
           "Runs statements. Writes join the transaction; chains read its starting snapshot.")
      .def(
          "drop",
          [](PyTransaction& self, Name type) { self.run([&](Transaction& tx) { tx.drop(type); }); },
          "type"_a, "Drops a type with all its rows.")
      .def(
          "add_column",
          [](PyTransaction& self, Name type, const std::string& name, Name data_type,
             RoleName role) {
            self.run([&](Transaction& tx) {
              tx.add_column(type, {name, parse_data_type(data_type), read_role(role)});
            });
          },
          "type"_a, "column"_a, "data_type"_a, "role"_a = nb::none(),
          "Adds a column, such as of \"FLOAT[64]\", that is null in every row.")
      .def(
          "drop_column",
          [](PyTransaction& self, Name type, Name column) {
            self.run([&](Transaction& tx) { tx.drop_column(type, column); });
          },
          "type"_a, "column"_a, "Drops a column with its values.")
      .def(
          "set_role",
          [](PyTransaction& self, Name type, Name column, RoleName role) {
            self.run([&](Transaction& tx) { tx.set_role(type, column, read_role(role)); });
          },
          "type"_a, "column"_a, "role"_a.none(),
          "Makes a column the WEIGHT, LABEL or TIME, or with None a plain one.")
      .def(
          "snapshot",
          [](PyTransaction& self) {
            return self.run([](Transaction& tx) { return tx.snapshot(); });
          },
          "The version that it started from, without its own changes.")
      .def("commit", commit, "Ends it, and returns the version that has its changes.")
      .def(
          "rollback", [](PyTransaction& self) { self.run([](Transaction& tx) { tx.rollback(); }); },
          "Ends it without a change.")
      .def_prop_ro(
          "version", [](const PyTransaction& self) { return committed(self).version; },
          "After the commit: the first version that has it.")
      .def_prop_ro(
          "edge_ids",
          [](const PyTransaction& self) {
            nb::list all;
            for (const Array<std::int64_t>& ids : committed(self).edge_ids) {
              all.append(to_array(ids, std::array{ids.size()}));
            }
            return all;
          },
          "After the commit: for each add_edges, the edge_id of each row, or -1 if skipped.")
      .def("__enter__", [](nb::handle self) { return nb::borrow(self); })
      .def("__exit__", [](PyTransaction& self, const nb::args& failure) {
        if (failure[0].is_none() && self.run([](Transaction& tx) { return tx.is_open(); }))
          commit(self);
        self.run([](Transaction& tx) { tx.rollback(); });
      });
  database.def(
      "transaction",
      [](Database& db) { return new PyTransaction(without_gil([&] { return db.transaction(); })); },
      "Commits at the end of a with block, unless that raises.");
}

}  // namespace hopyard::python
