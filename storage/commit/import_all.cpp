#include "storage/commit/import_all.h"

#include "storage/commit/import_edges.h"
#include "storage/commit/import_nodes.h"
#include "storage/commit/infer_types.h"
#include "storage/commit/schema_change.h"
#include "storage/snapshot/damage.h"

namespace hopyard {
namespace {

// Folds the changes of the types that the import adds rows to.
void prepare(Draft& draft, LiveGraph& live, const PlannedImport& plan) {
  const Catalog& catalog = draft.catalog;
  std::vector<std::uint32_t> serials;
  if (plan.is_of_edges()) {
    const std::size_t type = catalog.schema.edge_type(plan.type());
    const Relation ends = find_relation(catalog.schema, plan.type());
    serials = {catalog.edges[type].serial, catalog.nodes[ends.from].serial,
               catalog.nodes[ends.to].serial};
  } else {
    serials = {catalog.nodes[catalog.schema.node_type(plan.type())].serial};
  }
  const bool adds_ends = plan.creates_end(0) || plan.creates_end(1);
  draft.settle(live, std::span(serials).first(adds_ends ? serials.size() : 1));
  for (const std::uint32_t serial : serials) require_sound_keys(draft.generation(), serial);
}

}  // namespace

std::vector<ImportReport> draft_imports(Draft& draft, LiveGraph& live,
                                        std::span<PlannedImport> imports) {
  const Schema missing = infer_types(draft.catalog.schema, imports);
  for (const NodeType& type : missing.nodes) create_type(draft.catalog, type, false);
  for (const EdgeType& type : missing.edges) create_type(draft.catalog, type, false);
  std::vector<ImportReport> reports;
  for (PlannedImport& plan : imports) {
    if (!reports.empty() || !missing.nodes.empty() || !missing.edges.empty()) draft.move_on(live);
    if (plan.is_of_edges() &&
        std::ranges::contains(imports.first(reports.size()), plan.type(), &PlannedImport::type)) {
      plan.options.mode = ImportMode::append;
    }
    prepare(draft, live, plan);
    reports.push_back(plan.is_of_edges() ? draft_edges(draft, plan) : draft_nodes(draft, plan));
    reports.back().created = plan.created;
  }
  return reports;
}

}  // namespace hopyard
