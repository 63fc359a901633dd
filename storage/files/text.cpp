#include <arrow/io/compressed.h>
#include <arrow/util/compression.h>
#include <iconv.h>

#include "storage/files/check.h"
#include "storage/files/input.h"
#include "storage/files/readers.h"

namespace hopyard {
namespace {

constexpr std::size_t decoded_at_once = std::size_t{64} << 10;
constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

std::string start_of(ByteStream& stream, std::size_t size) {
  std::string start(size, '\0');
  start.resize(stream.read(start));
  return start;
}

class FileBytes final : public ByteStream {
 public:
  explicit FileBytes(const InputFile& file)
      : path_(file.name), file_(open_input(file)), stream_(file_) {
    const std::string magic = magic_number(file);
    const bool is_gzip = magic.starts_with("\x1F\x8B");
    if (!is_gzip && !magic.starts_with("\x28\xB5\x2F\xFD")) return;
    codec_ = check(
        arrow::util::Codec::Create(is_gzip ? arrow::Compression::GZIP : arrow::Compression::ZSTD),
        path_);
    stream_ =
        check(arrow::io::CompressedInputStream::Make(codec_.get(), file_, memory_pool()), path_);
  }

  std::size_t read(std::span<char> out) override {
    return check(stream_->Read(std::ssize(out), out.data()), path_,
                 codec_ ? ErrorCode::data : ErrorCode::storage);
  }
  double fraction() const override { return fraction_read(*file_); }

 private:
  std::string path_;
  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  std::unique_ptr<arrow::util::Codec> codec_;
  std::shared_ptr<arrow::io::InputStream> stream_;
};

class DecodedBytes final : public ByteStream {
 public:
  DecodedBytes(const InputFile& file, const std::string& encoding)
      : path_(file.name), encoding_(encoding), source_(file) {
    iconv_t decoder = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(decoder) == -1) {
      throw Error(ErrorCode::argument, "no encoding \"" + encoding +
                                           "\"; use a name that iconv knows, such as "
                                           "\"windows-1252\", \"latin1\" or \"utf-16le\"");
    }
    decoder_.reset(decoder);
  }

  std::size_t read(std::span<char> out) override {
    std::size_t filled = 0;
    while (filled < out.size() && (!ready_.empty() || decode())) {
      const std::size_t count = ready_.copy(&out[filled], out.size() - filled);
      ready_.remove_prefix(count);
      filled += count;
    }
    return filled;
  }
  double fraction() const override { return source_.fraction(); }

 private:
  bool decode() {
    encoded_ += start_of(source_, decoded_at_once);
    if (encoded_.empty()) return false;
    decoded_.resize(4 * encoded_.size());
    char* from = encoded_.data();
    char* to = decoded_.data();
    std::size_t left = encoded_.size();
    std::size_t room = decoded_.size();
    // What stops it at the end of one round, such as half a character, starts the next.
    iconv(decoder_.get(), &from, &left, &to, &room);
    if (left == encoded_.size()) {
      throw Error(ErrorCode::data, path_ + " is not " + encoding_ + " at byte " +
                                       std::to_string(position_) + "; set the option encoding");
    }
    position_ += encoded_.size() - left;
    encoded_.erase(0, encoded_.size() - left);
    ready_ = {decoded_.data(), to};
    return true;
  }

  struct Close {
    void operator()(iconv_t decoder) const { iconv_close(decoder); }
  };

  std::string path_;
  std::string encoding_;
  FileBytes source_;
  std::unique_ptr<void, Close> decoder_;
  std::string encoded_;
  std::string decoded_;
  std::string_view ready_;
  std::size_t position_ = 0;
};

}  // namespace

std::unique_ptr<ByteStream> open_text(const InputFile& file, const std::string& encoding) {
  FileBytes plain(file);
  const std::string start = start_of(plain, 2);
  const bool utf16 = start == "\xFF\xFE" || start == "\xFE\xFF";
  const auto open = [&]() -> std::unique_ptr<ByteStream> {
    if (encoding.empty() && !utf16) return std::make_unique<FileBytes>(file);
    return std::make_unique<DecodedBytes>(file, encoding.empty() ? "UTF-16" : encoding);
  };
  std::unique_ptr<ByteStream> text = open();
  return start_of(*text, utf8_mark.size()) == utf8_mark ? std::move(text) : open();
}

}  // namespace hopyard
