// A graph with a few hubs and many small nodes, made a batch at a time.
#include <hopyard/arrow.h>
#include <hopyard/error.h>

#include <filesystem>
#include <random>

#include "tools/cli/commands.h"

namespace hopyard::cli {
namespace {

constexpr std::int64_t batch_numbers = 1 << 18;

// An Arrow stream of make(first, count) for `rows` rows.
class MadeRows {
 public:
  using Make = std::function<Table(std::int64_t first, std::int64_t count)>;

  static Source source(std::int64_t rows, std::int64_t batch_rows, Make make) {
    ArrowArrayStream stream{
        .get_schema =
            [](ArrowArrayStream* own, ArrowSchema* out) {
              return of(own).ask(0, &ArrowArrayStream::get_schema, out);
            },
        .get_next = [](ArrowArrayStream* own, ArrowArray* out) { return of(own).next(out); },
        .get_last_error = [](ArrowArrayStream*) -> const char* { return nullptr; },
        .release =
            [](ArrowArrayStream* own) {
              delete &of(own);
              own->release = nullptr;
            },
        .private_data = new MadeRows{rows, batch_rows, std::move(make)}};
    return &stream;
  }

 private:
  MadeRows(std::int64_t rows, std::int64_t batch_rows, Make make)
      : rows_(rows), batch_rows_(batch_rows), make_(std::move(make)) {}

  static MadeRows& of(ArrowArrayStream* stream) {
    return *static_cast<MadeRows*>(stream->private_data);
  }

  int ask(std::int64_t count, auto member, auto* out) {
    ArrowArrayStream batch{};
    export_table(make_(std::exchange(first_, first_ + count), count), &batch);
    const int status = (batch.*member)(&batch, out);
    batch.release(&batch);
    return status;
  }

  int next(ArrowArray* out) {
    out->release = nullptr;
    return first_ == rows_
               ? 0
               : ask(std::min(batch_rows_, rows_ - first_), &ArrowArrayStream::get_next, out);
  }

  std::int64_t rows_;
  std::int64_t batch_rows_;
  Make make_;
  std::int64_t first_ = 0;
};

// The standard library's distributions differ from one library to the next; its engines do not.
class Draws {
 public:
  explicit Draws(std::uint64_t seed) : engine_(seed) {}

  double fraction() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
  template <class T>
  static std::vector<T> many(std::int64_t count, auto draw) {
    std::vector<T> values(count);
    for (T& value : values) value = static_cast<T>(draw());
    return values;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace

void run_generate(const GenerateCommand& command) {
  std::error_code ignored;
  if (std::filesystem::exists(command.database, ignored) &&
      !std::filesystem::is_empty(command.database, ignored)) {
    throw Error(ErrorCode::storage, command.database + " is not an empty folder");
  }
  Draws draws(command.seed);
  const auto size = static_cast<double>(command.nodes);
  const auto nodes = [&](std::int64_t first, std::int64_t count) {
    Table table = {
        {"id", Draws::many<std::int64_t>(count, [&] { return first++; })},
        {"label", Draws::many<std::int64_t>(count, [&] { return 10 * draws.fraction(); })}};
    if (command.dim == 0) return table;
    const Array<float> numbers(
        Draws::many<float>(count * command.dim, [&] { return 2 * draws.fraction() - 1; }));
    table.push_back({"emb", Column({Kind::float32, command.dim}, count, numbers.as<std::byte>())});
    return table;
  };
  // Node i has a share of the edges that falls as the square root of i.
  const auto end = [&] {
    const double fraction = draws.fraction();
    return fraction * fraction * size;
  };
  const auto edges = [&](std::int64_t first, std::int64_t count) {
    return Table{{"src", Draws::many<std::int64_t>(count, end)},
                 {"dst", Draws::many<std::int64_t>(count, end)},
                 {"weight", Draws::many<float>(count, [&] { return 1 - draws.fraction(); })},
                 {"time", Draws::many<std::int64_t>(count, [&] { return first++; })}};
  };
  const std::int64_t node_rows = std::max<std::int64_t>(batch_numbers / (command.dim + 2), 1);
  run_import({command.database,
              {{Import::Of::nodes,
                "node",
                MadeRows::source(command.nodes, node_rows, nodes),
                {.label = "label"}},
               {Import::Of::edges,
                "link",
                MadeRows::source(command.edges, batch_numbers / 4, edges),
                {.weight = "weight", .time = "time"}}}});
}

}  // namespace hopyard::cli
