#include <fmt/format.h>
#include <hopyard/output.h>

#include <algorithm>

#include "query/language/printable.h"

namespace hopyard {
namespace {

class TreeText {
 public:
  TreeText(std::span<const Result::Level> tree, const TextLayout& layout)
      : tree_(tree), layout_(layout) {
    for (const Result::Level& level : tree) ids_.push_back(level.nodes.ids().to_host());
  }

  std::string draw() && {
    add_nodes(0, 0, ids_[0].size(), "");
    const auto count = [](const Column& ids) {
      return ids.size() - std::ranges::count(ids.valid(), 0);
    };
    const std::size_t seeds = count(ids_[0]);
    std::size_t nodes = 0;
    for (const Column& ids : ids_) nodes += count(ids);
    text_ += fmt::format("({} seed{}, {} drawn", seeds, seeds == 1 ? "" : "s", nodes - seeds);
    if (lines_ < nodes) text_ += fmt::format("; {} of {} lines shown", lines_, nodes);
    return std::move(text_) + ')';
  }

 private:
  void add_nodes(std::size_t depth, std::size_t begin, std::size_t end, const std::string& indent) {
    const Result::Level& level = tree_[depth];
    const Column& ids = ids_[depth];
    while (end > begin && ids.is_null(end - 1)) --end;
    for (std::size_t slot = begin; slot < end && lines_ < layout_.max_rows; ++slot) {
      if (ids.is_null(slot)) continue;
      const bool last = slot + 1 == end;
      const std::string branch =
          depth == 0 ? "" : fmt::format("{}{}─ {} → ", indent, last ? "└" : "├", level.name);
      const std::string line = fmt::format("{}{} {}", branch, level.nodes.type(), ids.text(slot));
      text_ += shorten(printable(line), layout_.max_width) + '\n';
      ++lines_;
      if (depth + 1 == tree_.size()) continue;
      const Shape& below = tree_[depth + 1].nodes.shape();
      add_nodes(depth + 1, below.row_begin(slot), below.row_begin(slot + 1),
                depth == 0 ? "" : indent + (last ? "   " : "│  "));
    }
  }

  std::span<const Result::Level> tree_;
  TextLayout layout_;
  std::vector<Column> ids_;
  std::string text_;
  std::size_t lines_ = 0;
};

}  // namespace

std::string to_text(std::span<const Result::Level> tree, const TextLayout& layout) {
  return tree.empty() ? "" : TreeText(tree, layout).draw();
}

}  // namespace hopyard
