// What a write sets: the rows of UPSERT and INSERT, and those that UPDATE and DELETE find.
#pragma once

#include <hopyard/import.h>

#include "query/language/binder/expression_binder.h"

namespace hopyard {

/// A table for each run of maps with the same keys. The first `keys` of `wanted` must be given.
std::vector<Table> bind_rows(const ast::Expr& rows, std::string_view type,
                             std::span<const ColumnDef> wanted, std::size_t keys,
                             const ExpressionBinder& values);

/// The chain with rows of the key of what it ends in, and then the assigned columns, which
/// `target` must have.
plan::Chain bind_change(std::shared_ptr<const ast::Script> script, const ast::Change& change,
                        const Graph& graph, const Schema& target, const ExpressionBinder& values);

ImportOptions bind_options(std::span<const ast::Argument> arguments,
                           const ExpressionBinder& values);

}  // namespace hopyard
