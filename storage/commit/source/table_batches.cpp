#include <algorithm>

#include "storage/commit/source/typed_batches.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

class TableBatches final : public TypedBatches {
 public:
  TableBatches(const Table& table, const Request& request)
      : TypedBatches(request, "the table", /*is_file=*/false), table_(table) {
    for (const auto& [name, column] : table) {
      if (column.size() != table[0].column.size()) {
        fail(ErrorCode::argument, "column {} has {} rows, but column {} has {}", in_quotes(name),
             column.size(), in_quotes(table[0].name), table[0].column.size());
      }
      names_.push_back(name);
    }
    mapping_ = map_by_name(request, names_, origin_);
  }

  std::optional<double> fraction() const override { return share_read(); }

  Survey survey(bool /*is_thorough*/) override {
    Survey survey{heading()};
    for (const NamedColumn& named : table_) survey.columns.emplace_back().add(named.column);
    return survey;
  }

 private:
  // Someone wrote each name for this call, so one that matches nothing is a slip.
  void require_all_used() const {
    const std::vector<std::size_t> used = positions_used(mapping_);
    for (std::size_t position = 0; position < table_.size(); ++position) {
      const std::string& name = table_[position].name;
      if (std::ranges::binary_search(used, position) || request().leaves_out(name)) continue;
      std::vector<std::string_view> declared;
      for (const ColumnDef& column : request().columns) {
        if (column.name == name) {
          fail(ErrorCode::schema,
               "the table's column {} is unused, as the option columns names another for it",
               in_quotes(name));
        }
        declared.push_back(column.name);
      }
      throw Error(ErrorCode::schema, no_such("declared column", name, declared));
    }
  }

  std::optional<std::size_t> next_part() override {
    if (std::exchange(started_, true) || table_.empty()) return std::nullopt;
    require_all_used();
    return table_[0].column.size();
  }
  Column read(std::size_t position, std::size_t first, std::size_t count, DataType type,
              OnRefusal refuse) override {
    return cast(table_[position].column.slice(first, count), type, request().cast, refuse);
  }
  std::string text(std::size_t position, std::size_t row) override {
    return shown_value(table_[position].column, row);
  }

  const Table& table_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<PartReader> read_table(const Table& table, const Request& request) {
  return std::make_unique<TableBatches>(table, request);
}

}  // namespace hopyard
