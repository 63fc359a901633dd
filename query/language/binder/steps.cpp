#include "query/language/binder/steps.h"

#include "query/language/syntax/lexer.h"

namespace hopyard {
namespace {

using enum StepKind;
using Words = std::initializer_list<std::pair<std::string_view, StepKind>>;

constexpr Words sources = {{"V", nodes}, {"E", edges}};
constexpr Words steps = {{"outV", out_nodes},
                         {"inV", in_nodes},
                         {"outE", out_edges},
                         {"inE", in_edges},
                         {"sample", sample},
                         {"where", where},
                         {"alias", alias},
                         {"values", values},
                         {"count", count},
                         {"groupBy", group_by},
                         {"orderBy", order_by},
                         {"limit", limit},
                         {"agg", agg},
                         {"by", by},
                         {"src", src},
                         {"dst", dst},
                         {"dedup", dedup},
                         {"except", except},
                         {"before", before},
                         {"shuffle", shuffle},
                         {"batch", batch},
                         {"each", each},
                         {"metapath", metapath},
                         {"outNeg", out_negatives},
                         {"inNeg", in_negatives},
                         {"neg", negatives},
                         {"like", like},
                         {"subgraph", subgraph},
                         {"links", links},
                         {"induced", induced},
                         {"walk", walk},
                         {"embeddingAgg", embedding_agg}};

}  // namespace

StepKind kind_of(const ast::Call& call) {
  for (const auto& [name, kind] : sources) {
    if (same_word(name, call.name)) return kind;
  }
  return blaming(call.offset, [&] { return find_word("step", call.name, steps); });
}

StepKind source_kind_of(const ast::Call& call) {
  for (const auto& step : steps) {
    if (!same_word(step.first, call.name)) continue;
    fail_at(call.offset, ErrorCode::query, "a chain starts with V or E, as in V(\"user\").{}(...)",
            call.name);
  }
  return blaming(call.offset, [&] { return find_word("source", call.name, sources); });
}

}  // namespace hopyard
