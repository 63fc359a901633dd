#pragma once

#include "tools/rpc/wire/arguments.h"

namespace hopyard::rpc {

class Session;

/// Writes what calls give.
class ValueEncoder : public Encoder {
 public:
  ValueEncoder(Session& session, Sizes sizes, Spill spill)
      : Encoder(sizes, std::move(spill)), session_(session) {}

  using Encoder::put;
  void put(wire::Version::Builder out, const Snapshot& snapshot, std::size_t weight = 1);
  void put(wire::Nodes::Builder out, const Nodes& nodes);
  void put(wire::Edges::Builder out, const Edges& edges);
  void put(wire::Layer::Builder out, const Layer& layer);
  void put(wire::Subgraph::Builder out, const Subgraph& subgraph);
  void put(wire::Walks::Builder out, const Walks& walks);
  void put(wire::Result::Builder out, const Result& result);
  /// What these aliases of the result name.
  void put(wire::Items::Builder out, const Result& result, std::span<const std::string> aliases);
  static void put(wire::ImportReport::Builder out, const ImportReport& report);

  Attributes attributes;

 private:
  void put_keys(wire::Nodes::Builder out, const Nodes& nodes);
  void put_without_dst(wire::Edges::Builder out, const Edges& edges);
  void put_columns(auto out, const Elements& elements);

  Session& session_;
};

}  // namespace hopyard::rpc
