// Arrow streams, and the Parquet and Arrow IPC files that are read as one.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "storage/commit/source/peeked_stream.h"
#include "storage/commit/source/typed_batches.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

// So that a survey of a wide file takes little memory.
constexpr std::size_t survey_batch_rows = 1024;

void observe(const ArrowSchema& schema, const ArrowField& field, std::size_t rows,
             Evidence& evidence) {
  if (field.holds_lists()) {
    for (std::size_t first = 0; first < rows && evidence.is_empty(); first += survey_batch_rows) {
      evidence.add(field.lists(first, std::min(survey_batch_rows, rows - first)));
    }
  } else if (const Column values = field.values(0, rows); schema.format[0] != 'd') {
    evidence.add(values);
  } else {
    // Decimals come as their digits.
    for (std::size_t row = 0; row < rows; ++row) {
      const std::string_view digits = values.string(row);
      evidence.add_text({&digits, 1}, {.decimal_mark = DecimalMark::point});
    }
  }
}

class ArrowBatches final : public TypedBatches {
 public:
  ArrowBatches(PeekedStream& stream, const Request& request)
      : TypedBatches(request, ""), origin_("the Arrow stream"), stream_(&stream) {
    mapping_ = map_by_name(request, names_ = stream.names(), origin_);
  }

  ArrowBatches(std::unique_ptr<TableFile> file, const std::string& name, const Request& request)
      : TypedBatches(request, name + " "), origin_(name), file_(std::move(file)) {
    mapping_ = map_by_name(request, names_ = file_->names(), origin_);
  }

  std::optional<double> fraction() const override {
    if (!file_) return std::nullopt;
    return std::lerp(fraction_before_, file_->fraction(), share_read());
  }

  // A stream is not read past its first rows, which it must give again.
  Survey survey(bool /*is_thorough*/) override {
    Survey survey{names_, mapping_, std::vector<Evidence>(names_.size())};
    std::vector<std::size_t> all(names_.size());
    std::ranges::iota(all, 0);
    start(all, survey_batch_rows);
    for (const std::size_t at : all) {
      const ArrowSchema& schema = stream_->field(at);
      if (ArrowField::supports(schema)) {
        survey.columns[at].add_stated(ArrowField::type_of(schema), ArrowField::holds_lists(schema));
      } else {
        survey.columns[at].add_unusable();
      }
    }
    for (bool is_first = true; stream_->peek(); is_first = false) {
      const ArrowBatch& part = *stream_->peek();
      for (const std::size_t at : all) {
        Evidence& evidence = survey.columns[at];
        if (!evidence.lacks_length() && !(is_first && evidence.has_type())) continue;
        const bool is_list = part.fields[at].holds_lists();
        observe(stream_->field(at), part.fields[at],
                is_list ? part.size : std::min(part.size, surveyed_rows), evidence);
      }
      if (!file_ || std::ranges::none_of(survey.columns, &Evidence::lacks_length)) break;
      stream_->take();
    }
    return survey;
  }

 private:
  // A file's stream has only the columns at these positions.
  void start(std::span<const std::size_t> positions, std::size_t batch_rows) {
    field_at_.resize(names_.size());
    for (std::size_t i = 0; i < positions.size(); ++i)
      field_at_[positions[i]] = file_ ? i : positions[i];
    if (!file_) return;
    ArrowArrayStream stream{};
    file_->read(positions, batch_rows, &stream);
    stream_ = &own_stream_.emplace(stream, origin_);
  }

  void require_supported(std::size_t position) const {
    const ArrowSchema& schema = stream_->field(field_at_[position]);
    if (ArrowField::supports(schema)) return;
    fail(ErrorCode::data,
         "{}, column {}: its type (Arrow format {}) cannot be imported; convert it to numbers, "
         "strings, times or lists of numbers",
         origin_, in_quotes(names_[position]), in_quotes(schema.format));
  }

  std::optional<std::size_t> next_part() override {
    if (field_at_.empty()) {
      const std::vector<std::size_t> used = positions_used(mapping_);
      start(used, request().batch_rows);
      for (const std::size_t position : used) require_supported(position);
    }
    if (file_) fraction_before_ = file_->fraction();
    part_.reset();
    part_ = stream_->take();
    if (!part_) return std::nullopt;
    if (!part_->valid.empty()) fail(ErrorCode::data, "the Arrow stream has null in place of a row");
    return part_->size;
  }
  Column read(std::size_t position, std::size_t first, std::size_t count, DataType type,
              OnRefusal refuse) override {
    return part_->fields[field_at_[position]].read(first, count, type, request().cast, refuse);
  }
  std::string text(std::size_t position, std::size_t row) override {
    return part_->fields[field_at_[position]].text(row);
  }

  std::string origin_;
  std::unique_ptr<TableFile> file_;
  std::optional<PeekedStream> own_stream_;
  PeekedStream* stream_ = nullptr;
  std::optional<ArrowBatch> part_;
  std::vector<std::size_t> field_at_;  // By position.
  double fraction_before_ = 0;
};

}  // namespace

std::unique_ptr<PartReader> read_stream(PeekedStream& stream, const Request& request) {
  return std::make_unique<ArrowBatches>(stream, request);
}

std::unique_ptr<PartReader> read_table_file(std::unique_ptr<TableFile> file,
                                            const std::string& name, const Request& request) {
  return std::make_unique<ArrowBatches>(std::move(file), name, request);
}

}  // namespace hopyard
