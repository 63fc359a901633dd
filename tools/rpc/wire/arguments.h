// The arguments of calls, to and from the wire.
#pragma once

#include "tools/rpc/wire/codec.h"

namespace hopyard::rpc {

/// The columns that come with a result; absent for all.
using Attributes = std::optional<std::vector<std::string>>;

bool is_wanted(const Attributes& attributes, const ElementType& type, const ColumnDef& column);

// For structs with a field `attributes`, or `seed`.

void put_attributes(auto& out, const Attributes& attributes) {
  if (attributes) out.setAttributes(WireTexts(*attributes));
}
Attributes attributes_of(auto holder) {
  return holder.hasAttributes() ? Attributes(texts(holder.getAttributes())) : std::nullopt;
}
void put_seed(auto& out, std::optional<std::uint64_t> seed) {
  if (seed) out.initSeed().setValue(*seed);
}
std::optional<std::uint64_t> seed_of(auto holder) {
  return holder.hasSeed() ? std::optional(holder.getSeed().getValue()) : std::nullopt;
}

/// For statements whose parameters did not arrive. Run with this, they fail before they start, and
/// do to an open transaction what any failed statement does.
inline Interrupt no_time() { return {std::chrono::seconds(0)}; }

inline kj::ArrayPtr<const std::int64_t> wire_fanouts(const Fanouts& fanouts) {
  return {fanouts.data(), fanouts.size()};
}
Fanouts fanouts_of(capnp::List<std::int64_t>::Reader list);

/// The arguments of sample_subgraph that follow the seeds.
struct SubgraphPlan {
  EdgeNames edges;
  std::vector<Fanouts> fanouts;
  SampleOptions options;
  SubgraphOptions layout;
};

/// Rows in memory: those of a stream are read, and files are refused.
struct SentRows {
  SentRows(std::string_view type, const Source& source, ImportOptions options);

  std::string type;
  Table table;
  ImportOptions options;
  bool may_have_others;
};

class ArgumentEncoder : public Encoder {
 public:
  using Encoder::Encoder;
  using Encoder::put;

  /// By their ids. `missing` holds unless they came from as_seeds.
  void put(wire::Seeds::Builder out, const Nodes& nodes, Missing missing = Missing::error);
  void put(capnp::List<wire::Seeds>::Builder out, std::span<const Nodes> all);
  void put(wire::Limits::Builder out, const ViewOptions& limits);
  void put(wire::SampleOptions::Builder out, const SampleOptions& options);
  void put(wire::SubgraphPlan::Builder out, const SubgraphPlan& plan);
  void put(wire::NegativeOptions::Builder out, const NegativeOptions& options);
  void put(wire::Run::Builder out, const Params& params, std::optional<std::uint64_t> seed,
           const Interrupt& interrupt, const Attributes& attributes);
  void put(wire::Rows::Builder out, const SentRows& rows);

 private:
  void put(wire::Cutoffs::Builder out, const Cutoffs& cutoffs);
};

/// Nodes are looked up in the snapshot that is given.
class ArgumentDecoder : public Decoder {
 public:
  using Decoder::Decoder;

  Nodes seeds(const Snapshot& graph, wire::Seeds::Reader seeds);
  std::vector<Nodes> seeds(const Snapshot& graph, capnp::List<wire::Seeds>::Reader list);
  ViewOptions limits(const Snapshot& graph, wire::Limits::Reader limits);
  SampleOptions options(const Snapshot& graph, wire::SampleOptions::Reader options);
  NegativeOptions options(const Snapshot& graph, wire::NegativeOptions::Reader options);
  SubgraphPlan plan(const Snapshot& graph, wire::SubgraphPlan::Reader plan);
  Params params(wire::Run::Reader run);
  Import rows(wire::Rows::Reader rows, Import::Of of);

 private:
  std::optional<Cutoffs> cutoffs_of(auto holder);
  Exclusion exclusion(const Snapshot& graph, wire::Limits::Exclusion::Reader exclusion);
};

}  // namespace hopyard::rpc
