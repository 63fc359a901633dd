// serve, connect and server_stats.
#include <nanobind/stl/vector.h>

#include "python/module/samples.h"
#include "python/module/sources.h"

namespace hopyard::python {
namespace {

using Token = std::optional<std::string>;

std::optional<std::filesystem::path> path_or_none(nb::handle path) {
  return path.is_none() ? std::nullopt : std::optional<std::filesystem::path>(read_path(path));
}

// Stopping waits for calls, during which other Python threads should run.
struct PyServer {
  explicit PyServer(Server server) : server(std::move(server)) {}
  PyServer(const PyServer&) = delete;
  ~PyServer() { stop(); }
  void stop() {
    without_gil([&] { server.stop(); });
  }

  Server server;
};

}  // namespace

void bind_service(nb::module_& module) {
  using Seconds = std::chrono::duration<double>;
  nb::class_<PyServer>(module, "Server", "Answers clients on its own threads until it is stopped.")
      .def_prop_ro(
          "address", [](const PyServer& self) { return self.server.address(); },
          "With the port that was chosen in place of 0.")
      .def(
          "stats", [](const PyServer& self) { return to_python(self.server.stats()); },
          "Counters and latency histograms, as rows of name, method, le and value.")
      .def("stop", &PyServer::stop, "Drains the calls under way, and rolls back open transactions.")
      .def("__repr__",
           [](const PyServer& self) {
             return nb::str("Server({!r})").format(self.server.address());
           })
      .def("__enter__", [](nb::handle self) { return nb::borrow(self); })
      .def("__exit__", [](PyServer& self, const nb::args&) { self.stop(); });

  const ServeOptions defaults;
  module.def(
      "serve",
      [](const Database& db, std::string_view address, bool read_only, const Token& token,
         nb::handle certificate, nb::handle key, std::size_t max_connections,
         std::size_t max_message_size, std::size_t max_result_size, double max_query_time,
         double drain_time) {
        const ServeOptions options{read_only,
                                   token,
                                   path_or_none(certificate),
                                   path_or_none(key),
                                   max_connections,
                                   max_message_size,
                                   max_result_size,
                                   Seconds(max_query_time),
                                   Seconds(drain_time)};
        return new PyServer(without_gil([&] { return serve(db, address, options); }));
      },
      "db"_a, "address"_a, nb::kw_only(), "read_only"_a = false, "token"_a = nb::none(),
      "certificate"_a = nb::none(), "key"_a = nb::none(),
      "max_connections"_a = defaults.max_connections,
      "max_message_size"_a = defaults.max_message_size,
      "max_result_size"_a = defaults.max_result_size,
      "max_query_time"_a = defaults.max_query_time.count(),
      "drain_time"_a = defaults.drain_time.count(), nb::keep_alive<1, 0>(),
      "Lets other processes use the database, until the Server is stopped.\n\n"
      "The address is unix:PATH, tcp:HOST:PORT on loopback, or tls:HOST:PORT.");
  module.def(
      "connect",
      [](std::string_view address, const Token& token, nb::handle ca,
         const std::optional<std::vector<std::string>>& attributes) {
        const ConnectOptions options{token, path_or_none(ca), attributes};
        return until_interrupted([&] { return connect(address, options); });
      },
      "address"_a, nb::kw_only(), "token"_a = nb::none(), "ca"_a = nb::none(),
      "attributes"_a = nb::none(),
      "A database that another process serves.\n\n"
      "attributes names the columns that come with each result; by default all do.");
  module.def(
      "server_stats",
      [](std::string_view address, const Token& token, nb::handle ca) {
        const ConnectOptions options{token, path_or_none(ca)};
        return to_python(until_interrupted([&] { return server_stats(address, options); }));
      },
      "address"_a, nb::kw_only(), "token"_a = nb::none(), "ca"_a = nb::none(),
      "What Server.stats gives, from another process.");
}

}  // namespace hopyard::python
