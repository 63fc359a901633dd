// Arrow streams, and the Parquet and Arrow IPC files that are read as one.
#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <numeric>

#include "storage/commit/source/peeked_stream.h"
#include "storage/commit/source/typed_batches.h"
#include "storage/model/fail.h"
#include "storage/model/parallel.h"

namespace hopyard {
namespace {

// So that a survey of a wide file takes little memory.
constexpr std::size_t survey_batch_rows = 1024;

// Decimals and unsigned integers may outgrow a type in any row.
bool wants_more(const ArrowSchema& schema, const Evidence& evidence) {
  const bool may_grow = schema.format[0] == 'd' || schema.format[0] == 'L';
  return evidence.lacks_length() ||
         (may_grow && (evidence.is_empty() || evidence.type().kind != Kind::string));
}

// Of a decimal with a fraction, "d:PRECISION,SCALE". A whole one that is too large is refused.
bool may_outgrow_double(std::string_view format) {
  if (!format.starts_with("d:")) return false;
  const std::string_view scale = format.substr(format.find(',') + 1);
  return std::stoi(std::string(format.substr(2))) > std::numeric_limits<double>::digits10 &&
         !scale.starts_with('0');
}

void observe(const ArrowSchema& schema, const ArrowField& field, std::size_t rows,
             Evidence& evidence) {
  for (std::size_t first = 0; first < rows; first += survey_batch_rows) {
    const std::size_t count = std::min(survey_batch_rows, rows - first);
    if (field.holds_lists()) {
      evidence.add(field.lists(first, count));
    } else if (const Column values = field.values(first, count); schema.format[0] != 'd') {
      evidence.add(values);
    } else {
      for (std::size_t row = 0; row < count; ++row) {
        const std::string_view digits = values.string(row);
        evidence.add_text({&digits, 1}, {.decimal_mark = DecimalMark::point});
      }
    }
    if (!wants_more(schema, evidence)) return;
  }
}

void survey_stream(PeekedStream& stream, std::span<Evidence> columns, bool can_read_on) {
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const ArrowSchema& schema = stream.field(at);
    if (!ArrowField::supports(schema)) {
      columns[at].add_unusable();
      continue;
    }
    columns[at].add_stated(ArrowField::type_of(schema), ArrowField::holds_lists(schema));
    if (!can_read_on && may_outgrow_double(schema.format)) columns[at].add_hint("string");
    open.push_back(at);
  }
  for (; stream.peek(); stream.take()) {
    const ArrowBatch& part = *stream.peek();
    for (const std::size_t at : open)
      observe(stream.field(at), part.fields[at], part.size, columns[at]);
    std::erase_if(open, [&](std::size_t at) { return !wants_more(stream.field(at), columns[at]); });
    if (open.empty() || !can_read_on) return;
  }
}

class ArrowBatches final : public TypedBatches {
 public:
  ArrowBatches(PeekedStream& stream, const Request& request)
      : TypedBatches(request, "the Arrow stream", /*is_file=*/false), streams_{&stream} {
    mapping_ = map_by_name(request, names_ = stream.names(), origin_);
  }

  ArrowBatches(std::unique_ptr<TableFile> file, const std::string& name, const Request& request)
      : TypedBatches(request, name, /*is_file=*/true), file_(std::move(file)) {
    mapping_ = map_by_name(request, names_ = file_->names(), origin_);
  }

  std::optional<double> fraction() const override {
    if (!file_) return std::nullopt;
    return std::lerp(fraction_before_, file_->fraction(), share_read());
  }

  // A stream is not read past its first rows, which it must give again.
  Survey survey(bool /*is_thorough*/) override {
    Survey survey{heading(), std::vector<Evidence>(names_.size())};
    std::vector<std::size_t> all(names_.size());
    std::ranges::iota(all, 0);
    start(all, survey_batch_rows);
    for (auto rest = std::span(survey.columns); PeekedStream* stream : streams_) {
      const std::size_t fields = stream->names().size();
      survey_stream(*stream, rest.first(fields), /*can_read_on=*/file_ != nullptr);
      rest = rest.subspan(fields);
    }
    return survey;
  }

 private:
  struct Place {
    std::size_t stream = 0;
    std::size_t field = 0;
  };

  // A file's streams have only the columns at these positions.
  void start(std::span<const std::size_t> positions, std::size_t batch_rows) {
    if (file_) {
      file_->read(positions, {batch_rows, request().batch_bytes}, [&](ArrowArrayStream& stream) {
        streams_.push_back(&own_streams_.emplace_back(stream, origin_));
      });
    }
    places_.resize(names_.size());
    for (std::size_t i = 0; i < positions.size(); ++i) {
      places_[positions[i]] =
          streams_.size() > 1 ? Place{i, 0} : Place{0, file_ ? i : positions[i]};
    }
  }

  void require_supported(std::size_t position) const {
    const ArrowSchema& schema = streams_[places_[position].stream]->field(places_[position].field);
    if (ArrowField::supports(schema)) return;
    fail(ErrorCode::data,
         "{}, column {}: its type (Arrow format {}) cannot be imported; convert it to numbers, "
         "strings, times or lists of numbers",
         origin_, in_quotes(names_[position]), in_quotes(schema.format));
  }

  std::optional<std::size_t> next_part() override {
    if (places_.empty()) {
      const std::vector<std::size_t> used = positions_used(mapping_);
      start(used, request().batch_rows);
      for (const std::size_t position : used) require_supported(position);
    }
    if (streams_.empty()) fail(ErrorCode::data, "{} has none of the declared columns", origin_);
    if (file_) fraction_before_ = file_->fraction();
    parts_.assign(streams_.size(), std::nullopt);
    parallel_for(streams_.size(), 1,
                 [&](std::size_t i, std::size_t) { parts_[i] = streams_[i]->take(); });
    const auto size_of = [](const ArrowBatch& part) { return part.size; };
    const std::optional<std::size_t> rows = parts_[0].transform(size_of);
    for (const std::optional<ArrowBatch>& part : parts_) {
      if (part.transform(size_of) != rows) {
        fail(ErrorCode::data, "cannot read {}: its columns differ in length", origin_);
      }
      if (part && !part->valid.empty())
        fail(ErrorCode::data, "{} has null in place of a row", origin_);
    }
    return rows;
  }

  const ArrowField& field(std::size_t position) const {
    return parts_[places_[position].stream]->fields[places_[position].field];
  }
  Column read(std::size_t position, std::size_t first, std::size_t count, DataType type,
              OnRefusal refuse) override {
    return field(position).read(first, count, type, request().cast, refuse);
  }
  std::string text(std::size_t position, std::size_t row) override {
    return field(position).text(row);
  }

  std::unique_ptr<TableFile> file_;
  std::deque<PeekedStream> own_streams_;
  std::vector<PeekedStream*> streams_;
  std::vector<std::optional<ArrowBatch>> parts_;  // The latest of each stream.
  std::vector<Place> places_;                     // By position.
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
