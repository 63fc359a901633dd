#pragma once

#include <hopyard/output.h>

#include "query/language/host.h"
#include "storage/files/file_formats.h"
#include "storage/store/file.h"

namespace hopyard::detail {

/// Writes a draft beside the path, and renames it.
class ExportFile final : public Export {
 public:
  enum class Format : std::uint8_t { parquet, csv, json, dot };

  ExportFile(std::filesystem::path path, const ExportOptions& options, MemoryLimit limit = {});
  ExportFile(const ExportFile&) = delete;
  ExportFile& operator=(const ExportFile&) = delete;
  ~ExportFile() override { discard(draft_); }

  bool is_drawing() const override { return format_ == Format::dot; }
  void draw(Answer answer) override;
  void draw(const Result& result) { append(to_dot(result)); }
  void add(const Table& rows) override;
  void finish() override;

 private:
  void append(std::string_view text) { file_->write(std::as_bytes(std::span(text))); }
  [[noreturn]] void refuse(std::string_view reason) const;

  std::filesystem::path path_;
  Format format_;
  bool overwrite_;
  MemoryLimit limit_;
  std::filesystem::path target_;
  std::string draft_;
  std::optional<File> file_;
  std::unique_ptr<ParquetWriter> parquet_;
  bool has_started_ = false;
  bool has_rows_ = false;
};

}  // namespace hopyard::detail
