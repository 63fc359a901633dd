// A NumPy array is a table without a header. For nodes, unless a column is named as the id, row i
// is the node with the id i, and the whole row is one value.
#include <algorithm>
#include <filesystem>

#include "storage/commit/source/column_names.h"
#include "storage/commit/source/files_module.h"
#include "storage/commit/source/typed_batches.h"
#include "storage/model/arrays.h"
#include "storage/model/arrow_values.h"
#include "storage/model/columns.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

class NpyBatches final : public TypedBatches {
 public:
  NpyBatches(const InputFile& file, const Request& request, bool is_alone)
      : TypedBatches(request, file.name, /*is_file=*/true),
        array_(file_formats().open_npy(file)),
        has_implied_ids_(request.keys == 1 && request.given(0) == nullptr) {
    if (array_.columns == 0 && array_.rows != 2)
      fail(ErrorCode::data, "{} has no columns", origin_);
    if (request.keys != 1) orient_edges();
    if (array_.columns > DataType::max_dim) {
      fail(ErrorCode::limit, "{} has {} columns, past the limit of {}", origin_, array_.columns,
           DataType::max_dim);
    }
    if (!has_implied_ids_) {
      names_.resize(array_.columns);
      mapping_ = map_by_position(request, array_.columns);
      require_complete(request, mapping_, array_.columns, origin_);
    } else if (is_alone) {
      map_matrix(file.piped ? "features" : std::filesystem::path(origin_).stem().string());
    } else {
      fail(ErrorCode::data,
           "{} has no ids, so its rows stand for the nodes 0, 1, 2 and so on; import it by itself, "
           "or give the position of id in the option columns",
           origin_);
    }
  }

  std::optional<RowBatch> next(OnBadRow bad_row) override {
    std::optional<RowBatch> batch = TypedBatches::next(bad_row);
    if (batch)
      std::tie(batch->has_implied_ids, batch->guessed_column) =
          std::tie(has_implied_ids_, guessed_column_);
    return batch;
  }

  std::optional<double> fraction() const override { return share_read(); }

  Survey survey(bool /*is_thorough*/) override {
    Survey survey{heading(), std::vector<Evidence>(names_.size())};
    for (std::size_t position = 0; position < names_.size(); ++position) {
      if (is_vectors(position)) {
        const Kind kind = array_.arrow_format == "e" ? Kind::half : Kind::float32;
        survey.columns[position].add_stated({kind, static_cast<std::uint32_t>(array_.columns)},
                                            true);
      } else {
        const bool reads_all = array_.arrow_format == "L";
        for (std::size_t first = 0; first == 0 || (reads_all && first < array_.rows);
             first += surveyed_rows) {
          survey.columns[position].add(
              values(position, first, std::min(array_.rows - first, surveyed_rows)));
        }
      }
    }
    return survey;
  }

 private:
  void orient_edges() {
    if (array_.rows == 2 && array_.columns == 2) {
      fail(ErrorCode::data,
           "{} has the shape (2, 2), so either its rows or its columns may be the edges; give so "
           "few as a table or as CSV",
           origin_);
    }
    if (array_.rows == array_.columns && array_.rows > most_edge_columns) {
      fail(ErrorCode::data, "{} is square, as an adjacency matrix is; save numpy.nonzero of it",
           origin_);
    }
    const bool is_wide = array_.columns > std::max(array_.rows, most_edge_columns);
    if (array_.is_flat || array_.rows < 2 || (array_.rows != 2 && !is_wide)) return;
    std::swap(array_.rows, array_.columns);
    std::swap(array_.row_step, array_.column_step);
  }

  // The positions are the array's columns, or else one for the whole row; and then the id.
  void map_matrix(const std::string& stem) {
    const Request& request = this->request();
    mapping_.resize(request.columns.size());
    std::vector<std::size_t> whole;
    bool has_parts = false;
    for (std::size_t column = 1; column < mapping_.size(); ++column) {
      mapping_[column] = given_positions(request, column);
      if (mapping_[column] &&
          (mapping_[column]->first != 0 || mapping_[column]->count != array_.columns)) {
        has_parts = true;
      } else if (mapping_[column] ||
                 (request.given(column) != nullptr && name_sought(request, column) == stem)) {
        whole.push_back(column);
      }
    }
    is_whole_ = !has_parts;
    names_.resize(is_whole_ ? 2 : array_.columns + 1);
    mapping_[0] = Positions{names_.size() - 1};
    if (is_whole_) {
      names_[0] = stem;
      if (whole.empty()) whole = columns_for(stem);
      for (const std::size_t column : whole) mapping_[column] = Positions{0};
    }
    for (std::size_t column = 1; has_parts && column < mapping_.size(); ++column) {
      const auto named = position_named(request.columns[column].name);
      if (!mapping_[column] && named)
        mapping_[column] = Positions{std::min(*named, array_.columns)};
      if (mapping_[column] && mapping_[column]->end() > array_.columns) mapping_[column].reset();
    }
    require_complete(request, mapping_, array_.columns, origin_);
  }

  // The one with the file's name, or else the only one of its shape.
  std::vector<std::size_t> columns_for(const std::string& stem) {
    std::vector<std::size_t> fitting;
    for (std::size_t column = 1; column < request().wanted.declared(); ++column) {
      const ColumnDef& own = request().columns[column];
      if (request().given(column) != nullptr) continue;
      if (is_alike(stem, own.name)) return {column};
      if (own.type.is_vector() ? own.type.dim == array_.columns
                               : array_.columns == 1 && own.type.kind != Kind::string) {
        fitting.push_back(column);
      }
    }
    if (request().wanted.is_undeclared) return {};
    if (fitting.size() == 1) return {guessed_column_.emplace(fitting[0])};
    fail(ErrorCode::data,
         "{} has rows of {} number{}, which suit {}; choose with the option columns, as in "
         "{{{}: '0:{}'}}",
         origin_, array_.columns, array_.columns == 1 ? "" : "s",
         fitting.empty() ? "no declared column" : "several declared columns",
         fitting.empty() ? "name" : request().columns[fitting[0]].name, array_.columns);
  }

  bool is_vectors(std::size_t position) const {
    return is_whole_ && position == 0 && array_.columns > 1;
  }

  template <class T>
  Bytes gather(std::size_t position, std::size_t width, std::size_t first,
               std::size_t count) const {
    const Array<T> items = array_.items.as<T>();
    const std::size_t start = first * array_.row_step + position * array_.column_step;
    if (count == 0) return {};
    if (array_.row_step == width && (width == 1 || array_.column_step == 1)) {
      return items.slice(start, count * width).template as<std::byte>();
    }
    Buffer<T> out(count * width);
    for (std::size_t i = 0; i < width; ++i) {
      const T* from = items.data() + start + i * array_.column_step;
      for (std::size_t row = 0; row < count; ++row)
        out[row * width + i] = from[row * array_.row_step];
    }
    return out.finish().template as<std::byte>();
  }

  // Vectors are spread out.
  Column values(std::size_t position, std::size_t first, std::size_t count) const {
    if (has_implied_ids_ && position + 1 == names_.size()) {
      return tabulate<std::int64_t>(count, [&](std::size_t row) { return first + row; });
    }
    const std::size_t width = is_vectors(position) ? array_.columns : 1;
    const std::size_t size = array_.item_size;
    const auto own = size == 1   ? &NpyBatches::gather<std::uint8_t>
                     : size == 2 ? &NpyBatches::gather<std::uint16_t>
                     : size == 4 ? &NpyBatches::gather<std::uint32_t>
                                 : &NpyBatches::gather<std::uint64_t>;
    const Bytes bytes = (this->*own)(position, width, first, count);
    if (array_.arrow_format == "b") {
      return to_column({Kind::boolean}, tabulate<std::uint8_t>(bytes.size(), [&](std::size_t i) {
                         return bytes[i] != std::byte();
                       }));
    }
    std::array<const void*, 2> buffers = {nullptr, bytes.data()};
    const ArrowArray items{.n_buffers = 2, .buffers = buffers.data()};
    return value_reader(array_.arrow_format)(
        {array_.arrow_format, items, 0, count * width, bytes.owner()}, [](std::size_t, Verdict) {});
  }

  std::optional<std::size_t> next_part() override {
    return std::exchange(started_, true) ? std::nullopt : std::optional(array_.rows);
  }
  Column read(std::size_t position, std::size_t first, std::size_t count, DataType type,
              OnRefusal refuse) override {
    Column own = values(position, first, count);
    if (!is_vectors(position)) return cast(own, type, request().cast, refuse);
    return cast_lists(Lists::of_length(array_.columns, count, std::move(own), {}), type, refuse);
  }
  std::string text(std::size_t position, std::size_t row) override {
    const Column own = values(position, row, 1);
    if (own.size() == 1) return shown_value(own, 0);
    return "[" + shown_value(own, 0) + ", ...] of " + std::to_string(own.size());
  }

  NpyArray array_;
  bool has_implied_ids_;
  std::optional<std::size_t> guessed_column_;
  bool is_whole_ = false;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<PartReader> read_npy(const InputFile& file, const Request& request, bool is_alone) {
  return std::make_unique<NpyBatches>(file, request, is_alone);
}

}  // namespace hopyard
