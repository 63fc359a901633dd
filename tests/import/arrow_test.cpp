// Checked against the Arrow library, in one file because its headers are heavy.
#include <arrow/array/array_nested.h>
#include <arrow/c/bridge.h>
#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/util/compression.h>
#include <hopyard/arrow.h>
#include <parquet/arrow/writer.h>

#include <filesystem>

#include "tests/import/reading.h"

namespace hopyard {
namespace {

using ArrowType = std::shared_ptr<arrow::DataType>;
using ArrowValues = std::shared_ptr<arrow::Array>;

ArrowValues values(const ArrowType& type, const std::string& json) {
  return arrow::json::ArrayFromJSONString(type, json).ValueOrDie();
}

std::shared_ptr<arrow::Table> table(const std::vector<std::pair<std::string, ArrowValues>>& named) {
  arrow::FieldVector fields;
  arrow::ArrayVector arrays;
  for (const auto& [name, array] : named) {
    fields.push_back(arrow::field(name, array->type()));
    arrays.push_back(array);
  }
  return arrow::Table::Make(arrow::schema(fields), arrays);
}

Source stream(const std::shared_ptr<arrow::Table>& source, std::int64_t batch_rows = 1000) {
  const auto reader = std::make_shared<arrow::TableBatchReader>(source);
  reader->set_chunksize(batch_rows);
  ArrowArrayStream exported;
  EXPECT_TRUE(arrow::ExportRecordBatchReader(reader, &exported).ok());
  return &exported;
}

// Leaves the first value out, so that every type is read sliced.
std::vector<std::string> sliced(const ArrowType& from, const std::string& json, DataType type) {
  return rows(stream(table({{"id", values(from, json)->Slice(1)}})), {{"id", type}});
}

TEST(ArrowStream, Numbers) {
  for (const ArrowType& from : {arrow::int8(), arrow::uint8(), arrow::int16(), arrow::uint16(),
                                arrow::int32(), arrow::uint32(), arrow::int64(), arrow::uint64(),
                                arrow::float16(), arrow::float32(), arrow::float64()}) {
    for (const DataType type : {integer, real, text}) {
      EXPECT_THAT(sliced(from, "[1, 2, null, 100]", type), ElementsAre("2", "null", "100"))
          << from->ToString();
    }
  }
  EXPECT_THAT(sliced(arrow::boolean(), "[true, false, null, true]", boolean),
              ElementsAre("false", "null", "true"));
  EXPECT_THAT(sliced(arrow::null(), "[null, null]", {Kind::float32, 2}), ElementsAre("null"));
  EXPECT_THAT(sliced(arrow::uint64(), "[0, 18446744073709551615]", text),
              ElementsAre("18446744073709551615"));
  EXPECT_THAT(sliced(arrow::uint64(), "[0, 18446744073709551615]", integer),
              ElementsAre(HasSubstr("\"18446744073709551615\": outside the range")));
  EXPECT_THAT(sliced(arrow::decimal128(9, 3), R"(["0.000", "-0.050", "1.234"])", real),
              ElementsAre("-0.05", "1.234"));
  EXPECT_THAT(sliced(arrow::decimal64(9, 3), R"(["0.000", "5.000"])", integer), ElementsAre("5"));
}

TEST(ArrowStream, Strings) {
  for (const ArrowType& from : {arrow::utf8(), arrow::large_utf8(), arrow::utf8_view(),
                                arrow::binary(), arrow::dictionary(arrow::int8(), arrow::utf8())}) {
    EXPECT_THAT(sliced(from, R"(["a", "", null, "more than twelve bytes", "a"])", text),
                ElementsAre("", "null", "more than twelve bytes", "a"))
        << from->ToString();
  }
  EXPECT_THAT(sliced(arrow::dictionary(arrow::int8(), arrow::utf8()), "[null, null]", text),
              ElementsAre("null"));
}

TEST(ArrowStream, Times) {
  const std::vector<std::pair<ArrowType, std::string>> days = {
      {arrow::date32(), "1"},
      {arrow::date64(), "86400000"},
      {arrow::timestamp(arrow::TimeUnit::SECOND), "86400"},
      {arrow::timestamp(arrow::TimeUnit::MILLI, "Asia/Tokyo"), "86400000"},
      {arrow::timestamp(arrow::TimeUnit::MICRO), "86400000000"},
      {arrow::timestamp(arrow::TimeUnit::NANO, "UTC"), "86400000000000"}};
  for (const auto& [from, day] : days) {
    EXPECT_THAT(sliced(from, "[0, null, " + day + "]", timestamp),
                ElementsAre("null", "1970-01-02 00:00:00"));
  }
  EXPECT_THAT(sliced(arrow::date32(), "[0, 2932896]", timestamp),
              ElementsAre(HasSubstr("\"2932896\": outside the range")));
}

TEST(ArrowStream, Lists) {
  for (const ArrowType& from :
       {arrow::list(arrow::float64()), arrow::large_list(arrow::int32()),
        arrow::list(arrow::float32()), arrow::fixed_size_list(arrow::float32(), 2),
        arrow::fixed_size_list(arrow::float16(), 2)}) {
    for (const Kind kind : {Kind::float32, Kind::half}) {
      EXPECT_THAT(sliced(from, "[[0, 0], [1, 2], [3, 4]]", {kind, 2}),
                  ElementsAre("[1, 2]", "[3, 4]"));
      EXPECT_THAT(sliced(from, "[[0, 0], null, [3, 4]]", {kind, 2}), ElementsAre("null", "[3, 4]"));
    }
    EXPECT_THAT(sliced(from, "[[0, 0], [1, 2]]", {Kind::float32, 3}),
                ElementsAre(HasSubstr("\"[1, 2]\": fewer numbers")));
    EXPECT_THAT(sliced(from, "[[0, 0], [1, null]]", {Kind::float32, 2}),
                ElementsAre(HasSubstr("\"[1, null]\": a vector is null as a whole")));
  }
}

TEST(ArrowStream, SlicedParent) {
  const ArrowValues parent =
      arrow::StructArray::Make({values(arrow::int32(), "[1, 2, 3, 4]")->Slice(1)},
                               std::vector<std::string>{"id"})
          .ValueOrDie()
          ->Slice(1);
  ArrowArrayStream exported;
  ASSERT_TRUE(
      arrow::ExportChunkedArray(std::make_shared<arrow::ChunkedArray>(parent), &exported).ok());
  EXPECT_THAT(rows(&exported, {{"id", integer}}), ElementsAre("3", "4"));
}

TEST(ArrowStream, AnUnsupportedTypeMattersOnlyIfWanted) {
  const auto source = table({{"wait", values(arrow::duration(arrow::TimeUnit::SECOND), "[1]")},
                             {"id", values(arrow::int64(), "[7]")}});
  EXPECT_THAT(rows(stream(source), {{"id", integer}}), ElementsAre("7"));
  EXPECT_THAT(error(stream(source), {{"id", integer}, {"wait", integer}}),
              HasSubstr("column \"wait\": its type"));
}

TEST(ArrowStream, RowsCountAcrossBatches) {
  EXPECT_THAT(error(stream(table({{"id", values(arrow::float64(), "[0, 1, 2, 3, 4, 5.5]")}}), 2),
                    {{"id", integer}}),
              HasSubstr("row 5, column \"id\" (INT), value \"5.5\""));
}

TEST(ArrowStream, IsReadOnceAndReleasedEvenAfterAFailure) {
  const auto source = table({{"id", values(arrow::int64(), "[7]")}});
  const Source once = stream(source);
  EXPECT_THAT(error(once, {{"src", integer}, {"dst", integer}}), HasSubstr("no column"));
  EXPECT_THAT(error(once, {{"id", integer}}), HasSubstr("has been read already"));
  stream(source);
  EXPECT_EQ(source.use_count(), 1);
}

TEST(ArrowStream, ColumnsShareItsMemoryAndOutliveIt) {
  const Declared declared = {{"id", {Kind::float32, 2}}};
  const void* address = nullptr;
  Column column;
  {
    const ArrowValues lists = values(arrow::fixed_size_list(arrow::float32(), 2), "[[1, 2]]");
    address = lists->data()->child_data[0]->buffers[1]->data();
    const Source source = stream(table({{"id", lists}}));
    column = *Reading(source, declared).reader.next()->columns[0];
  }
  EXPECT_EQ(column.bytes().data(), address);
  EXPECT_EQ(column.text(0), "[1, 2]");
}

TEST(ArrowExport, ArrowReadsEveryTypeWithItsNulls) {
  const auto expected = table(
      {{"int", values(arrow::int64(), "[1, null, 3]")},
       {"float", values(arrow::float32(), "[0.5, null, 3]")},
       {"double", values(arrow::float64(), "[1, 2, 3]")},
       {"bool", values(arrow::boolean(), "[false, null, true]")},
       {"string", values(arrow::large_utf8(), R"(["a", null, ""])")},
       {"time", values(arrow::timestamp(arrow::TimeUnit::NANO, "UTC"), "[-1, null, 3]")},
       {"floats", values(arrow::fixed_size_list(arrow::float32(), 2), "[[1, 2], null, [3, 4]]")},
       {"halves", values(arrow::fixed_size_list(arrow::float16(), 1), "[[1], null, [3]]")}});
  const Declared declared = {{"int", integer},
                             {"float", single},
                             {"double", real},
                             {"bool", boolean},
                             {"string", text},
                             {"time", timestamp},
                             {"floats", {Kind::float32, 2}},
                             {"halves", {Kind::half, 1}}};
  const Source source = stream(expected);
  const RowBatch batch = *Reading(source, declared).reader.next();
  for (std::size_t first = 0; first <= 3; ++first) {
    Table ours;
    for (std::size_t i = 0; i < declared.size(); ++i) {
      ours.push_back({declared[i].name, batch.columns[i]->slice(first, 3 - first)});
    }
    ArrowArrayStream exported;
    export_table(ours, &exported);
    const auto actual =
        arrow::ImportRecordBatchReader(&exported).ValueOrDie()->ToTable().ValueOrDie();
    EXPECT_TRUE(actual->ValidateFull().ok());
    EXPECT_TRUE(actual->Equals(*expected->Slice(static_cast<std::int64_t>(first))))
        << actual->ToString();
  }
}

using ArrowFiles = WithFiles;

TEST_F(ArrowFiles, Parquet) {
  const auto nested =
      arrow::struct_({arrow::field("a", arrow::int8()), arrow::field("b", arrow::int8())});
  const auto source = table({{"other", values(nested, "[[1, 2], [3, 4], null]")},
                             {"emb", values(arrow::list(arrow::float64()), "[[1, 2], null, [3]]")},
                             {"ID", values(arrow::utf8(), R"(["007", "NA", "c"])")}});
  const std::string part = path("part-0");
  ASSERT_TRUE(parquet::arrow::WriteTable(*source, arrow::default_memory_pool(),
                                         arrow::io::FileOutputStream::Open(part).ValueOrDie(), 2)
                  .ok());
  const Declared declared = {{"id", text}, {"emb", {Kind::float32, 2}}};
  const Outcome outcome = read(part, declared, {.on_error = OnError::skip});
  EXPECT_THAT(outcome.rows, ElementsAre("007|[1, 2]", "NA|null"));
  EXPECT_THAT(outcome.report.reasons, ElementsAre(HasSubstr("part-0 row 2, column \"emb\"")));
  std::filesystem::resize_file(part, 100);
  EXPECT_THAT(error(part, declared), HasSubstr("cannot read " + part));
}

TEST_F(ArrowFiles, CompressedText) {
  std::string content = "id\n";
  for (int i = 0; i < 100'000; ++i) content += std::to_string(i) + "\n";
  for (const auto type : {arrow::Compression::GZIP, arrow::Compression::ZSTD}) {
    const std::string packed = path("ids");
    const auto codec = arrow::util::Codec::Create(type).ValueOrDie();
    const auto out = arrow::io::CompressedOutputStream::Make(
                         codec.get(), arrow::io::FileOutputStream::Open(packed).ValueOrDie())
                         .ValueOrDie();
    ASSERT_TRUE(out->Write(content).ok() && out->Close().ok());
    const std::vector<std::string> all = rows(packed, {{"id", integer}});
    EXPECT_EQ(all.size(), 100'000);
    EXPECT_EQ(all.back(), "99999");
    std::filesystem::resize_file(packed, std::filesystem::file_size(packed) - 20);
    EXPECT_THAT(error(packed, {{"id", integer}}), HasSubstr("cannot read " + packed));
  }
}

}  // namespace
}  // namespace hopyard
