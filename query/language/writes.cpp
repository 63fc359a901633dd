#include "query/language/writes.h"

#include <fmt/format.h>

#include "query/language/binder/row_binder.h"
#include "query/language/binder/row_filter.h"
#include "query/language/executor/grouper.h"
#include "query/language/run.h"
#include "storage/commit/schema_change.h"

namespace hopyard {
namespace {

const char* kind_name(bool is_edge) { return is_edge ? "edge" : "node"; }

// Each statement gives its message.
class Writes {
 public:
  Writes(const ScriptCall& call, Answer& answer)
      : call_(call), values_(call.parameters), answer_(answer) {}

  std::string operator()(const ast::Create& create) {
    const bool is_edge = std::holds_alternative<EdgeType>(create.type);
    const auto run = [&](const auto& type) {
      const auto has_it = [&](const auto& types) {
        return std::ranges::contains(types, type.name, &ElementType::name);
      };
      const std::string what = fmt::format("{} type {}", kind_name(is_edge), in_quotes(type.name));
      if (create.if_not_exists && (is_edge ? has_it(schema().edges) : has_it(schema().nodes))) {
        return what + " exists already";
      }
      return submit("created " + what, [type, quietly = create.if_not_exists](Catalog& catalog) {
        create_type(catalog, type, quietly);
      });
    };
    return std::visit(run, create.type);
  }

  std::string operator()(const ast::Alter& alter) {
    const bool is_edge = is_edge_type(schema(), alter.type);
    const std::string& type = alter.type.name;
    const ColumnDef& column = alter.column;
    const std::string what =
        fmt::format("the column {} of {}", in_quotes(column.name), in_quotes(type));
    return blaming(alter.column_offset, [&] {
      if (alter.action == ast::Alter::Action::add) {
        return submit("added " + what, std::bind_back(add_column, type, column));
      }
      std::ignore = is_edge ? schema().edges[schema().edge_type(type)].column(column.name)
                            : schema().nodes[schema().node_type(type)].column(column.name);
      if (alter.action == ast::Alter::Action::drop) {
        return submit("dropped " + what, std::bind_back(drop_column, type, column.name));
      }
      return submit("set the role of " + what,
                    std::bind_back(set_role, type, column.name, column.role));
    });
  }

  std::string operator()(const ast::Drop& drop) {
    const std::string& name = drop.type.name;
    if (drop.if_exists && !schema().contains(name)) return "there is no type " + in_quotes(name);
    const char* kind = kind_name(is_edge_type(schema(), drop.type));
    return submit(fmt::format("dropped {} type {}", kind, in_quotes(name)),
                  std::bind_back(drop_type, name));
  }

  std::string operator()(const ast::Import& statement) {
    const auto& [type, offset, is_edge] = statement.type;
    std::vector<ast::Argument> options = statement.options;
    BindFilter bind_filter;
    const auto where = std::ranges::find(options, "where", &ast::Argument::name);
    if (where != options.end()) {
      bind_filter = row_filter(values_, statement.options[where - options.begin()].value);
      options.erase(where);
    }
    const Import import{*is_edge ? Import::Of::edges : Import::Of::nodes, type,
                        Files{values_.many<std::string>(statement.source)},
                        bind_options(options, values_)};
    const ImportReport& report = answer_.report.emplace(blaming(offset, [&] {
      return call_.host.import_all(std::array{ImportCall{import, bind_filter}}, call_.watch)[0];
    }));
    std::string message = fmt::format(
        "imported {} into {}", counted(report.rows_loaded, kind_name(*is_edge)), in_quotes(type));
    if (report.nodes_created != 0)
      message += fmt::format("; nodes created: {}", report.nodes_created);
    if (report.rows_skipped != 0) message += fmt::format("; rows skipped: {}", report.rows_skipped);
    for (const std::string& created : report.created) message += "; " + created;
    return message;
  }

  std::string operator()(const ast::Put& put) {
    const std::string& type = put.type.name;
    const bool is_edge = *put.type.is_edge;
    if (schema().contains(type) && is_edge_type(schema(), {type}) != is_edge) {
      fail_at(
          put.type.offset, ErrorCode::schema, "{} is {}", in_quotes(type),
          is_edge ? "a node type; add nodes with UPSERT" : "an edge type; add edges with INSERT");
    }
    is_edge_type(schema(), put.type);
    for (const ast::Argument& option : put.options) {
      if (is_edge && (option.name == "on_missing" || option.name == "duplicates")) continue;
      fail_at(option.offset, ErrorCode::argument, "{}",
              is_edge ? "the options of INSERT are on_missing and duplicates"
                      : "UPSERT has no options");
    }
    const ImportOptions options = bind_options(put.options, values_);
    const RowUse use = is_edge ? RowUse::add_edges : RowUse::upsert_nodes;
    std::vector<Operation> operations;
    std::size_t rows = 0;
    for (const Table& table :
         bind_rows(put.rows, type, wanted_columns(schema(), type, use), is_edge ? 2 : 1, values_)) {
      rows += table[0].column.size();
      operations.emplace_back(
          RowChange{{schema(), type, use, table, {}}, options.on_missing, options.duplicates});
    }
    const std::optional<Commit> commit = call_.host.submit(std::move(operations));
    std::size_t skipped = 0;
    for (std::size_t i = 0; commit && i < commit->edge_ids.size(); ++i) {
      skipped += std::ranges::count(commit->edge_ids[i], padding_id);
    }
    std::string message = fmt::format("{} {} into {}", is_edge ? "inserted" : "upserted",
                                      counted(rows - skipped, kind_name(is_edge)), in_quotes(type));
    if (skipped != 0) message += fmt::format("; rows skipped: {}", skipped);
    return with_state(std::move(message), commit);
  }

  std::string operator()(const ast::Change& change) {
    const auto lock = call_.host.lock_changes(call_.watch);
    Answer found{answer_.backend = call_.host.backend(), answer_.seed};
    const Graph& graph = found.backend->graph();
    run_chain(bind_change(call_.script, change, graph, schema(), values_), call_, found);
    const Table& table = found.run->table();
    const plan::Element& element = *found.run->chain().end;
    const std::string& type = declaration_of(graph.schema, element).name;
    const bool is_edge = std::holds_alternative<plan::PathEdge>(element);
    const bool deletes = change.assignments.empty();
    const RowUse use = is_edge ? (deletes ? RowUse::delete_edges : RowUse::update_edges)
                               : (deletes ? RowUse::delete_nodes : RowUse::upsert_nodes);
    const Catalog& catalog = graph.generation->catalog();
    RowChange::Found origin;
    if (const auto* node = std::get_if<plan::PathNode>(&element)) {
      origin = {catalog.nodes[node->type].serial,
                graph.nodes[node->type]->ids.find(table[0].column)};
    } else {
      origin = {catalog.edges[std::get<plan::PathEdge>(element).relation.edge_type].serial};
    }
    const std::size_t count = Grouper({}).assign({&table[0].column, 1}).firsts.size();
    return submit(
        fmt::format("{} {} of {}", deletes ? "deleted" : "updated",
                    counted(count, kind_name(is_edge)), in_quotes(type)),
        RowChange{{schema(), type, use, table, {}}, OnMissing::skip, {}, std::move(origin)});
  }

  std::string operator()(ast::Control word) {
    call_.host.control(word);
    return std::array{"began a transaction", "committed", "rolled back"}[std::to_underlying(word)];
  }

 private:
  const Schema& schema() {
    if (const Schema* altered = call_.host.altered_schema()) return *altered;
    if (!answer_.backend) answer_.backend = call_.host.backend();
    return answer_.backend->graph().schema;
  }

  static std::string with_state(std::string message, const std::optional<Commit>& commit) {
    return commit ? std::move(message) : message + ", not committed yet";
  }

  std::string submit(std::string message, Operation operation) {
    std::vector<Operation> operations;
    operations.push_back(std::move(operation));
    return with_state(std::move(message), call_.host.submit(std::move(operations)));
  }

  const ScriptCall& call_;
  const ExpressionBinder values_;
  Answer& answer_;
};

}  // namespace

void run_write(const ast::Write& write, const ScriptCall& call, Answer& answer) {
  answer.message = std::visit(Writes(call, answer), write);
}

bool is_edge_type(const Schema& schema, const ast::TypeName& type) {
  return blaming(type.offset, [&] {
    if (type.is_edge) {
      std::ignore = *type.is_edge ? schema.edge_type(type.name) : schema.node_type(type.name);
    } else if (!schema.contains(type.name)) {
      std::vector<std::string_view> known;
      known.reserve(schema.nodes.size() + schema.edges.size());
      for (const NodeType& own : schema.nodes) known.push_back(own.name);
      for (const EdgeType& own : schema.edges) known.push_back(own.name);
      throw Error(ErrorCode::schema, no_such("type", type.name, known));
    }
    return std::ranges::contains(schema.edges, type.name, &EdgeType::name);
  });
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace hopyard
