#include "tools/rpc/wire/arguments.h"

#include <hopyard/arrow.h>

namespace hopyard::rpc {
namespace {

Value value_of(const SourceColumn& column) {
  return std::visit([](const auto& own) { return Value(own); }, column);
}

// Those that differ from the default, as ImportOptions::set takes them.
Params option_values(const ImportOptions& options) {
  Params all;
  const auto add_choice = [&](const char* name, auto choice, std::array<const char*, 3> words) {
    if (const char* word = words.at(static_cast<std::size_t>(choice))) {
      all[name] = std::string(word);
    }
  };
  const auto add = [&]<class T>(const char* name, const std::optional<T>& given) {
    if (!given) return;
    if constexpr (std::same_as<T, char>) {
      all[name] = std::string(*given == '\0' ? 0 : 1, *given);
    } else if constexpr (std::same_as<T, SourceColumn>) {
      all[name] = value_of(*given);
    } else if constexpr (std::same_as<T, std::vector<std::string>>) {
      all[name] = Column(*given);
    } else {
      all[name] = *given;
    }
  };
  for (const auto& [name, column] : options.columns) all["columns." + name] = value_of(column);
  if (options.mode) add_choice("mode", *options.mode, {"append", "replace"});
  add_choice("duplicates", options.duplicates, {nullptr, "first", "last"});
  add_choice("on_missing", options.on_missing, {nullptr, "create", "skip"});
  add_choice("on_error", options.on_error, {nullptr, "skip"});
  add("time_format", options.time_format);
  add("format", options.format);
  add("header", options.header);
  add("delimiter", options.delimiter);
  add("quote", options.quote);
  add("nulls", options.nulls);
  add("encoding", options.encoding);
  add("decimal", options.decimal);
  add("where", options.where);
  add("weight", options.weight);
  add("label", options.label);
  add("time", options.time);
  add("undirected", options.undirected);
  add("src_type", options.src_type);
  add("dst_type", options.dst_type);
  return all;
}

}  // namespace

bool is_wanted(const Attributes& attributes, const ElementType& type, const ColumnDef& column) {
  return !attributes || std::ranges::contains(*attributes, column.name) ||
         std::ranges::contains(*attributes, type.name + '.' + column.name);
}

Fanouts fanouts_of(capnp::List<std::int64_t>::Reader list) {
  Fanouts fanouts;
  for (const std::int64_t fanout : list) fanouts.push_back(fanout);
  return fanouts;
}

SentRows::SentRows(std::string_view type, const Source& source, ImportOptions options)
    : type(type),
      options(std::move(options)),
      may_have_others(std::holds_alternative<ArrowArrayStream*>(source.content())) {
  if (std::holds_alternative<Files>(source.content())) {
    fail(ErrorCode::state, "a server reads no file for a client; pass its rows as a table");
  }
  table = may_have_others ? detail::read_stream(*std::get<ArrowArrayStream*>(source.content()))
                          : std::get<Table>(source.content());
}

void ArgumentEncoder::put(wire::Seeds::Builder out, const Nodes& nodes, Missing missing) {
  out.setType(WireText(nodes.type()));
  put(out.initIds(), nodes.ids());
  out.setMissing(static_cast<wire::Missing>(detail::pending_check(nodes).value_or(missing)));
  put(out.initShape(), nodes.shape());
}

void ArgumentEncoder::put(capnp::List<wire::Seeds>::Builder out, std::span<const Nodes> all) {
  for (const auto& [i, nodes] : std::views::enumerate(all)) put(out[i], nodes);
}

void ArgumentEncoder::put(wire::Cutoffs::Builder out, const Cutoffs& cutoffs) {
  put(out.initTimes(), cutoffs.times);
  out.setPerSeed(cutoffs.per_seed);
}

void ArgumentEncoder::put(wire::Limits::Builder out, const ViewOptions& limits) {
  if (limits.where.for_all) out.setWhere(WireText(*limits.where.for_all));
  auto conditions = out.initWhereByEdge(limits.where.by_edge.size());
  for (const auto& [i, own] : std::views::enumerate(limits.where.by_edge)) {
    conditions[i].setEdge(WireText(own.first));
    conditions[i].setCondition(WireText(own.second));
  }
  if (limits.before) put(out.initBefore(), *limits.before);
  out.setInclusive(limits.inclusive);
  if (limits.window && limits.window->index() == 0) {
    out.getWindow().setInteger(std::get<0>(*limits.window));
  } else if (limits.window) {
    out.getWindow().setNanoseconds(std::get<1>(*limits.window).count());
  }
  auto exclude = out.initExclude(limits.exclude.size());
  for (const auto& [i, part] : std::views::enumerate(limits.exclude)) {
    const auto* edges = std::get_if<Edges>(&part);
    const Pairs pairs = edges != nullptr
                            ? Pairs{edges->edge_type(), edges->src_nodes(), edges->dst_nodes()}
                            : std::get<Pairs>(part);
    exclude[i].setEdge(WireText(pairs.edge));
    put(exclude[i].initSrc(), pairs.src, Missing::pad);
    put(exclude[i].initDst(), pairs.dst, Missing::pad);
    if (edges != nullptr) put(exclude[i].initEdgeIds(), (*edges)["edge_id"]);
  }
}

void ArgumentEncoder::put(wire::SampleOptions::Builder out, const SampleOptions& options) {
  out.setStrategy(static_cast<wire::Strategy>(options.strategy));
  out.setReplace(options.replace);
  if (options.weight) out.setWeight(WireText(*options.weight));
  put(out.initLimits(),
      {options.where, options.before, options.inclusive, options.window, options.exclude});
  put_seed(out, options.seed);
}

void ArgumentEncoder::put(wire::SubgraphPlan::Builder out, const SubgraphPlan& plan) {
  out.setEdges(WireTexts(plan.edges));
  auto fanouts = out.initFanouts(plan.fanouts.size());
  for (const auto& [i, own] : std::views::enumerate(plan.fanouts)) {
    auto list = fanouts.init(i, own.size());
    for (const auto& [hop, fanout] : std::views::enumerate(own)) list.set(hop, fanout);
  }
  put(out.initOptions(), plan.options);
  out.setDisjoint(plan.layout.disjoint);
  out.setMaxNodes(plan.layout.max_nodes.value_or(SIZE_MAX));
}

void ArgumentEncoder::put(wire::NegativeOptions::Builder out, const NegativeOptions& options) {
  out.setStrategy(static_cast<wire::NegativeOptions::Strategy>(options.strategy));
  if (options.like) put(out.initLike(), *options.like);
  auto match = out.initMatch(options.match.size());
  for (const auto& [i, own] : std::views::enumerate(options.match)) {
    match[i].setColumn(WireText(own.first));
    match[i].setShare(own.second);
  }
  out.setUnique(options.unique);
  if (options.before) put(out.initBefore(), *options.before);
  out.setInclusive(options.inclusive);
  put_seed(out, options.seed);
}

void ArgumentEncoder::put(wire::Run::Builder out, const Params& params,
                          std::optional<std::uint64_t> seed, const Interrupt& interrupt,
                          const Attributes& attributes) {
  auto list = out.initParams(params.size());
  for (const auto& [i, own] : std::views::enumerate(params)) put(list[i], own.first, own.second);
  put_seed(out, seed);
  if (interrupt.timeout) out.setTimeout(interrupt.timeout->count());
  put_attributes(out, attributes);
}

void ArgumentEncoder::put(wire::Rows::Builder out, const SentRows& rows) {
  out.setType(WireText(rows.type));
  put(out.initTable(rows.table.size()), rows.table);
  const Params options = option_values(rows.options);
  auto list = out.initOptions(options.size());
  for (const auto& [i, own] : std::views::enumerate(options)) put(list[i], own.first, own.second);
  out.setMayHaveOthers(rows.may_have_others);
}

Nodes ArgumentDecoder::seeds(const Snapshot& graph, wire::Seeds::Reader seeds) {
  const Column ids = column(seeds.getIds());
  return graph.get_nodes(view(seeds.getType()), ids, from_wire<Missing>(seeds.getMissing()),
                         shape_of(seeds, ids.size()));
}

std::vector<Nodes> ArgumentDecoder::seeds(const Snapshot& graph,
                                          capnp::List<wire::Seeds>::Reader list) {
  std::vector<Nodes> all;
  for (const auto own : list) all.push_back(seeds(graph, own));
  return all;
}

std::optional<Cutoffs> ArgumentDecoder::cutoffs_of(auto holder) {
  if (!holder.hasBefore()) return std::nullopt;
  Cutoffs cutoffs(column(holder.getBefore().getTimes()));
  cutoffs.per_seed = holder.getBefore().getPerSeed();
  if (!cutoffs.per_seed && cutoffs.times.size() != 1) {
    fail(ErrorCode::argument, "before is one time, unless it is perSeed");
  }
  return cutoffs;
}

// Edges are taken as from another database, so that the snapshot checks their ids and ends.
Exclusion ArgumentDecoder::exclusion(const Snapshot& graph,
                                     wire::Limits::Exclusion::Reader exclusion) {
  Pairs pairs{text(exclusion.getEdge()), seeds(graph, exclusion.getSrc()),
              seeds(graph, exclusion.getDst())};
  if (!exclusion.hasEdgeIds()) return pairs;
  return detail::Assembler(graph.schema())
      .edges(pairs.edge, column(exclusion.getEdgeIds()), pairs.src, pairs.dst, {});
}

ViewOptions ArgumentDecoder::limits(const Snapshot& graph, wire::Limits::Reader limits) {
  ViewOptions read{.before = cutoffs_of(limits), .inclusive = limits.getInclusive()};
  if (limits.hasWhere()) read.where.for_all = text(limits.getWhere());
  for (const auto own : limits.getWhereByEdge()) {
    read.where.by_edge[text(own.getEdge())] = text(own.getCondition());
  }
  const auto window = limits.getWindow();
  if (window.isInteger()) read.window = window.getInteger();
  if (window.isNanoseconds()) read.window = std::chrono::nanoseconds(window.getNanoseconds());
  for (const auto own : limits.getExclude()) read.exclude.push_back(exclusion(graph, own));
  return read;
}

SampleOptions ArgumentDecoder::options(const Snapshot& graph, wire::SampleOptions::Reader options) {
  auto [where, before, inclusive, window, exclude] = limits(graph, options.getLimits());
  return {from_wire<Strategy>(options.getStrategy()),
          options.getReplace(),
          options.hasWeight() ? std::optional(text(options.getWeight())) : std::nullopt,
          std::move(where),
          std::move(before),
          inclusive,
          window,
          std::move(exclude),
          seed_of(options)};
}

NegativeOptions ArgumentDecoder::options(const Snapshot& graph,
                                         wire::NegativeOptions::Reader options) {
  NegativeOptions read{.strategy = from_wire<NegativeStrategy>(options.getStrategy()),
                       .unique = options.getUnique(),
                       .before = cutoffs_of(options),
                       .inclusive = options.getInclusive(),
                       .seed = seed_of(options)};
  if (options.hasLike()) read.like = seeds(graph, options.getLike());
  for (const auto own : options.getMatch()) {
    read.match.emplace_back(text(own.getColumn()), own.getShare());
  }
  return read;
}

SubgraphPlan ArgumentDecoder::plan(const Snapshot& graph, wire::SubgraphPlan::Reader plan) {
  SubgraphPlan read{texts(plan.getEdges()),
                    {},
                    options(graph, plan.getOptions()),
                    {plan.getDisjoint(), plan.getMaxNodes()}};
  for (const auto own : plan.getFanouts()) read.fanouts.push_back(fanouts_of(own));
  return read;
}

Params ArgumentDecoder::params(wire::Run::Reader run) {
  Params all;
  for (const auto own : run.getParams()) all[text(own.getName())] = value(own);
  return all;
}

Import ArgumentDecoder::rows(wire::Rows::Reader rows, Import::Of of) {
  Import read{of, text(rows.getType()), table(rows.getTable())};
  for (const auto own : rows.getOptions()) read.options.set(view(own.getName()), value(own));
  if (rows.getMayHaveOthers()) {
    ArrowArrayStream stream{};
    export_table(std::get<Table>(read.source.content()), &stream);
    read.source = &stream;
  }
  return read;
}

}  // namespace hopyard::rpc
