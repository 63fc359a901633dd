#include "sampler/time_limit.h"

#include "storage/model/buffer.h"
#include "storage/model/cast.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

struct Clock {
  std::string_view type;
  Kind kind;
};

Clock find_clock(const Schema& schema, std::span<const Relation> relations) {
  std::optional<Clock> clock;
  const auto visit = [&](const ElementType& type) {
    const std::optional<std::size_t> column = type.find(Role::time);
    if (!column) return;
    const Clock own{type.name, type.columns[*column].type.kind};
    if (clock && clock->kind != own.kind) {
      fail(ErrorCode::schema, "no cut-off suits both: the TIME of {} is {}, and that of {} is {}",
           in_quotes(clock->type), DataType{clock->kind}.name(), in_quotes(own.type),
           DataType{own.kind}.name());
    }
    clock = own;
  };
  for (const Relation& relation : relations) {
    if (relation.edge_type != Relation::no_edges) visit(schema.edges[relation.edge_type]);
    visit(schema.nodes[relation.to]);
  }
  if (!clock) {
    fail(ErrorCode::schema, "before needs a TIME column, and none of these edges or nodes has one");
  }
  return *clock;
}

std::int64_t read_cutoff(const Column& cutoffs, std::size_t i, Clock clock) {
  if (cutoffs.is_null(i)) fail(ErrorCode::argument, "before is null at position {}", i);
  if (cutoffs.type() == DataType{clock.kind}) {
    return reinterpret_cast<const std::int64_t*>(cutoffs.bytes().data())[i];
  }
  if (clock.kind == Kind::timestamp && cutoffs.type().kind == Kind::string) {
    if (const auto time = parse_timestamp(cutoffs.string(i))) return time->nanoseconds;
  }
  fail(ErrorCode::argument, "the TIME of {} is {}, so before must be {}, not the {} {}",
       in_quotes(clock.type), DataType{clock.kind}.name(),
       clock.kind == Kind::int64 ? "an integer" : "a date and time in the years 1678 to 2261",
       cutoffs.type().name(), in_quotes(cutoffs.text(i)));
}

std::optional<std::int64_t> read_window(const GivenTimes& given, Clock clock) {
  if (!given.window) return std::nullopt;
  const auto* integer = std::get_if<std::int64_t>(&*given.window);
  if ((integer != nullptr) != (clock.kind == Kind::int64)) {
    fail(ErrorCode::argument, "the TIME of {} is {}, so window must be {}", in_quotes(clock.type),
         DataType{clock.kind}.name(), integer != nullptr ? "a duration" : "an integer");
  }
  const std::int64_t length = integer != nullptr ? *integer : std::get<1>(*given.window).count();
  if (length < 0) fail(ErrorCode::argument, "window cannot be negative");
  return length;
}

}  // namespace

bool has_time(const Schema& schema, Relation relation) {
  return schema.nodes[relation.to].find(Role::time) ||
         (relation.edge_type != Relation::no_edges &&
          schema.edges[relation.edge_type].find(Role::time));
}

TimeLimit plan_times(const Schema& schema, std::span<const Relation> relations,
                     const GivenTimes& given, std::size_t seeds) {
  const Clock clock = find_clock(schema, relations);
  if (given.cutoffs.size() != (given.per_seed ? seeds : 1)) {
    fail(ErrorCode::argument, "before has {} cut-offs for {} seeds; give one, or one for each",
         given.cutoffs.size(), seeds);
  }
  if (given.cutoffs.size() > max_nodes_per_type) {
    fail(ErrorCode::limit, "before is past the limit of {} cut-offs", max_nodes_per_type);
  }
  const std::optional<std::int64_t> window = read_window(given, clock);
  Buffer<TimeRange> ranges(given.cutoffs.size(), {});
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const std::int64_t cutoff = read_cutoff(given.cutoffs, i, clock);
    if (window && cutoff >= INT64_MIN + *window) ranges[i].first = cutoff - *window;
    if (given.inclusive || cutoff != INT64_MIN) {
      ranges[i].last = given.inclusive ? cutoff : cutoff - 1;
    } else {
      ranges[i] = {INT64_MAX, INT64_MIN};
    }
  }
  return {ranges.finish(), given.per_seed};
}

NodeTimes::NodeTimes(const Graph& graph, std::uint32_t type, const Placement& place) {
  if (const auto column = graph.schema.nodes[type].find(Role::time)) {
    column_ = ColumnView(graph.nodes[type]->columns[*column], place);
  }
}

}  // namespace hopyard
