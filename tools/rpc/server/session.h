// One connection's state on the server, which only its own thread touches.
#pragma once

#include "tools/rpc/server/host.h"
#include "tools/rpc/server/values.h"

namespace hopyard::rpc {

/// What other threads may know of a connection, and do to it.
struct Presence {
  int socket;
  std::string cancel_key;
  std::atomic<bool> is_logged_in = false;
  std::atomic<bool> is_cancelled = false;
};

class Session;

/// A share of what a connection may keep on the server.
class Hold {
 public:
  /// A transaction, a view or a pass over batches takes memory or threads, and so counts for many.
  static constexpr std::size_t heavy = 1024;

  /// Throws past the limits.
  explicit Hold(Session& session, std::size_t objects = 1);
  Hold(const Hold&) = delete;
  ~Hold();

  void add_bytes(std::size_t bytes);

  Session& session;

 private:
  std::size_t objects_;
  std::size_t bytes_ = 0;
};

/// One call's means of reading its arguments and writing its answer.
struct Call {
  /// With the shorter of the client's time limit and the server's.
  Interrupt within(double timeout) const;
  /// Gives work(params, seed, interrupt), and notes the attributes that are wanted.
  auto run(wire::Run::Reader given, auto work) {
    out.attributes = attributes_of(given);
    return work(in.params(given), seed_of(given), within(given.getTimeout()));
  }

  ArgumentDecoder in;
  ValueEncoder out;
  Interrupt interrupt;
};

class Session {
 public:
  /// A call that `reads` is interrupted as a whole, and one that `writes` where its work says.
  /// A call that `continues` is a part of another, and so is taken while the server drains.
  enum class Kind : std::uint8_t { reads, writes, continues };

  Session(Host& host, Presence& presence) : host(host), presence(presence) {}

  /// Runs work(call, params, results). What it throws goes to the client.
  kj::Promise<void> answer(std::string_view method, Kind kind, auto& context, auto work) {
    return run(method, kind,
               [&](Call& call) { work(call, context.getParams(), context.getResults()); });
  }

  void upload(std::uint32_t number, std::uint64_t offset, capnp::Data::Reader data);
  bool is_transferring() const { return downloads_ != 0 || !uploads_.empty(); }

  /// Keeps a result for its Rest, until newer ones push it out. Gives its number.
  std::uint64_t keep(const Result& result, std::size_t bytes);
  const Result& kept(std::uint64_t number) const;
  void forget(std::uint64_t number);

  Host& host;
  Presence& presence;

 private:
  friend class Hold;
  class Download;

  kj::Promise<void> run(std::string_view method, Kind kind, const std::function<void(Call&)>& work);
  void drop_uploads();
  Bytes take_upload(wire::Buffer::Reader buffer);

  std::size_t held_objects_ = 0;
  std::size_t held_bytes_ = 0;
  std::size_t downloads_ = 0;
  std::vector<std::vector<std::byte>> uploads_;
  std::optional<Hold> upload_hold_;
  std::map<std::uint64_t, std::pair<Result, std::size_t>> kept_;
  std::size_t kept_bytes_ = 0;
  std::uint64_t next_kept_ = 0;
};

// The capabilities.
wire::Service::Client serve_service(Session& session);
wire::Database::Client serve_database(Session& session);
wire::Transaction::Client serve_transaction(Session& session, Transaction transaction);
wire::Snapshot::Client serve_snapshot(Session& session, Snapshot snapshot, std::size_t weight);
wire::Query::Client serve_query(Session& session, Query query);
wire::Rest::Client serve_rest(Session& session, const Result& result, std::size_t bytes);

}  // namespace hopyard::rpc
